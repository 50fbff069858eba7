// One module of KnownCode: its places in order of offset, and their functions. A refresh calls
// see(), list_unnamed(), take_names() if that listed any, and write(), in this order.
#pragma once

#include <absl/container/node_hash_map.h>

#include <memory>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "capture/sampling/live/interval.h"

namespace hotline::capture {

class KnownModule {
 public:
  // What write() appends to.
  struct Tables {
    Profile& profile;
    std::span<LocationId> of_place;
    Table<LocationId, LocationId>& of_earlier;
    size_t functions = 0;  // The profile's rows from here on only lend their memory.
  };

  explicit KnownModule(Module module) : module_(std::move(module)) {}

  // The recorder's open file serves, since that may have been deleted or lie in a container.
  void use(std::shared_ptr<const Binary> binary) { binary_ = std::move(binary); }
  const symbols::ModuleCode& code(symbols::Binaries& kernels, const Origin& origin);

  void see(const Place& place, uint32_t number) {
    seen_.push_back({{place.offset, place.is_return_address}, number});
  }
  // Appends this module and the places that need a name. False if there are none.
  bool list_unnamed(Profile& unnamed);
  void take_names(const Profile& named, ModuleId id);
  void write(Tables& tables);

  // By the ids that were last written.
  void keep_only(const Table<LocationId, uint8_t>& is_used);
  bool is_empty() const { return places_.empty(); }

 private:
  struct KnownFunction {
    Function function;
    size_t plain_name = 0;               // A hash, which overloads share.
    FunctionId id = FunctionId::none();  // As last written.
    uint64_t written_in = 0;
  };
  struct Key {
    FileOffset offset;
    bool is_return_address;
    auto operator<=>(const Key&) const = default;
  };
  struct Seen {
    Key key;
    uint32_t number;
  };
  struct KnownPlace {
    Key key;
    bool follows_call = false;           // Naming can find that a return address is none.
    LocationId id = LocationId::none();  // As last written.
    KnownFunction* function = nullptr;
    std::vector<KnownFunction*> inlined;  // Innermost first.
  };

  void add_seen_places();
  void spell(std::span<KnownFunction* const> added);
  FunctionId write(KnownFunction& function, ModuleId module, Tables& tables) const;

  Module module_;
  std::shared_ptr<const Binary> binary_;
  std::unique_ptr<symbols::Binaries> finder_;  // For want of an open file.
  std::vector<KnownPlace> places_;
  absl::node_hash_map<std::tuple<FileOffset, uint64_t, std::string>, KnownFunction> functions_;
  std::vector<Seen> seen_;
  uint64_t writings_ = 0;
};

}  // namespace hotline::capture
