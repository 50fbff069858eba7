// One little-endian ELF file, 32 or 64 bit, of any architecture. Opening reads only its headers.
// Any number of threads may use it, and the bytes that it hands out live as long as it does.
// Tables that lie outside a damaged file read as empty.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/address.h"
#include "base/architecture.h"
#include "base/build_id.h"
#include "base/bytes.h"
#include "base/file.h"
#include "base/file_stamp.h"

namespace hotline::binary {

struct Section {
  std::string_view name;
  uint32_t type = 0;   // SHT_*
  uint64_t flags = 0;  // SHF_*
  ElfAddress address{};
  FileOffset offset{};
  uint64_t size = 0;  // As stored, so perhaps compressed.
  uint32_t link = 0;
  uint64_t entry_size = 0;

  bool contains(ElfAddress at) const { return at - address < size; }
};

// A program header.
struct Segment {
  uint32_t type = 0;   // PT_*
  uint32_t flags = 0;  // PF_*
  FileOffset offset{};
  ElfAddress address{};
  uint64_t file_size = 0;
  uint64_t memory_size = 0;
  uint64_t alignment = 0;
};

class ElfFile {
 public:
  // Each throws an Error if there is no such ELF file.
  static std::unique_ptr<ElfFile> open(const std::string& path);
  static std::unique_ptr<ElfFile> of_descriptor(int fd, std::string path);
  static std::unique_ptr<ElfFile> of_memory(std::vector<std::byte> image, std::string name);
  // For a path that may well have none.
  static std::unique_ptr<ElfFile> open_or_null(const std::string& path);
  ElfFile(const ElfFile&) = delete;
  ElfFile& operator=(const ElfFile&) = delete;
  ~ElfFile();

  const std::string& path() const { return path_; }
  // Nothing for an image in memory.
  const std::optional<FileStamp>& stamp() const { return stamp_; }
  Bytes bytes() const { return bytes_; }
  Architecture architecture() const { return architecture_; }
  bool is_64_bit() const { return is_64_bit_; }
  // An object file or kernel module, whose sections have no addresses yet.
  bool is_relocatable() const { return is_relocatable_; }
  // False for a separate debug file, which describes code that it does not hold.
  bool has_code() const { return has_code_; }
  ElfAddress entry_point() const { return entry_point_; }
  const BuildId& build_id() const { return build_id_; }

  std::span<const Segment> segments() const { return segments_; }
  std::span<const Section> sections() const { return sections_; }
  // Null if absent, or if it has no bytes in this file. ".debug_x" also finds ".zdebug_x".
  const Section* section(std::string_view name) const;
  // Decompressed on first use. Empty if the section is absent or damaged.
  Bytes contents(const Section& section) const;
  Bytes contents(std::string_view section_name) const;

  std::optional<ElfAddress> address_of(FileOffset offset) const;
  std::optional<FileOffset> offset_of(ElfAddress address) const;
  // What is loaded at `address`: `size` bytes, or fewer where its segment ends.
  Bytes bytes_at(ElfAddress address, uint64_t size = UINT64_MAX) const;

 private:
  struct Inflated;

  explicit ElfFile(std::string path);
  void read_headers(Bytes bytes);
  template <typename Header, typename ProgramHeader, typename SectionHeader>
  void read_tables();
  void restore_segment_offsets();
  void find_build_id();
  Bytes slice(FileOffset offset, uint64_t size) const;

  std::string path_;
  std::optional<FileStamp> stamp_;
  FileBytes mapped_;
  std::vector<std::byte> image_;
  Bytes bytes_;
  Architecture architecture_ = Architecture::Other;
  bool is_64_bit_ = false;
  bool is_relocatable_ = false;
  bool has_code_ = true;
  ElfAddress entry_point_{};
  BuildId build_id_;
  std::vector<Segment> segments_;
  std::vector<Section> sections_;
  std::unique_ptr<Inflated[]> inflated_;  // One for each section.
};

// The GNU build id among ELF notes, such as those of /sys/kernel/notes; empty if there is none.
BuildId build_id_in_notes(Bytes notes);

// An entry of a string table; empty if `offset` lies outside it.
std::string_view string_at(Bytes table, uint64_t offset);

}  // namespace hotline::binary
