// The one interface behind which the OA hardware of i915 and of xe sits.
#pragma once

#include <cstdint>
#include <ctime>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/file.h"
#include "gpu/live/cards.h"
#include "gpu/oa/metric_set.h"
#include "profile/ids.h"

namespace hotline::gpu::record {

struct StreamOptions {
  Time period = kNanosPerSecond / 1000;  // The hardware's nearest is taken.
  // For i915.
  std::optional<uint64_t> poll_micros;
  std::optional<uint32_t> engine_class;
  std::optional<uint32_t> engine_instance;
  // For xe.
  std::optional<uint32_t> unit;
};

class OaUnit {
 public:
  // The Intel card with this number, or the first. Throws an Error that says why there is none.
  static std::unique_ptr<OaUnit> open(const host::System& system,
                                      std::optional<int32_t> card_number);

  OaUnit(const OaUnit&) = delete;
  OaUnit& operator=(const OaUnit&) = delete;
  virtual ~OaUnit() = default;

  // Its record is complete once the stream has started.
  const oa::Device& device() const { return device_; }
  void start(const oa::MetricSet& set, const StreamOptions& options);
  // For poll().
  int stream_descriptor() const { return stream_.get(); }

  // Appends whole records, as a file holds them. False if there were none; it never waits.
  virtual bool read_records(std::string& records) = 0;
  virtual oa::Correlation correlate(clockid_t clock) = 0;

 protected:
  // The lists of a set that apply to this device, as addresses and values.
  struct Registers {
    std::vector<uint32_t> mux;
    std::vector<uint32_t> boolean;
    std::vector<uint32_t> flex;
  };

  OaUnit(host::System system, live::Card card, oa::Driver driver);

  // Sets the record's engine and clock rate.
  virtual void choose_engine(bool is_media, const StreamOptions& options) = 0;
  // These return an id or a descriptor, or else -1 and errno.
  virtual int add_config(const std::string& guid, const Registers& registers) = 0;
  virtual int open_stream(uint64_t config, uint64_t exponent, const StreamOptions& options) = 0;

  void identify(uint32_t pci_id, uint32_t revision);
  // Of the device node, repeated if it is interrupted.
  int control(unsigned long request, void* argument) const;
  [[noreturn]] void fail_to(std::string_view action) const;
  // From a file of the card's, in MHz; 0 if it has none.
  uint32_t frequency_in(std::string_view file) const;

  oa::Device device_;
  const oa::ReportLayout* layout_ = nullptr;
  Descriptor stream_;

 private:
  host::System system_;
  live::Card card_;
  Descriptor node_;
};

std::vector<live::Card> intel_cards(const host::System& system);

std::unique_ptr<OaUnit> open_i915_unit(const host::System& system, const live::Card& card);
std::unique_ptr<OaUnit> open_xe_unit(const host::System& system, const live::Card& card);

// Appends a record's header, its payload, and zeros up to a multiple of 8 bytes.
void append_record(std::string& records, uint32_t type, Bytes payload);

template <typename T>
Bytes bytes_of(const T& value) {
  return std::as_bytes(std::span(&value, 1));
}

}  // namespace hotline::gpu::record
