#include "symbols/module_names.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <map>

#include "base/parallel.h"
#include "base/text_buffer.h"
#include "binary/demangle.h"

namespace hotline::symbols {
namespace {

constexpr size_t kLocationsPerJob = 8192;
constexpr size_t kNamesPerJob = 256;

std::string address_name(FileOffset offset) {
  TextBuffer name;
  name.put("0x");
  name.hex(offset.value, 16, '0');
  return std::string(name.view());
}

// Compilers put padding under these names before each function of the kernel.
bool is_padding(const CodeSymbol& found) {
  return found.symbol.starts_with("__pfx_") || found.symbol.starts_with("__cfi_");
}

// A callchain also holds addresses that follow no call: an interrupted instruction, or the code
// that a signal handler returns to. That matters where such an address begins a function.
bool follows_no_call(const ModuleCode& code, const Location& location, bool is_in_kernel) {
  const std::optional<CodeSymbol> next = code.symbol_at(location.offset, location.code_generation);
  if (!next || next->start != location.offset || next->kind != FunctionKind::Symbol) return false;
  // The kernel's symbols have no sizes, and far more of its functions are interrupted as they
  // begin than end in a call.
  if (is_in_kernel) return !is_padding(*next);
  const auto previous = code.symbol_at(location.code_offset(), location.code_generation);
  return !previous || previous->symbol.ends_with("@plt") ||
         (previous->kind == FunctionKind::Stripped &&
          previous->start + previous->size > next->start);
}

// Gives each run of locations that share a function an entry, and its number to each location.
std::vector<Function> find_functions(const ModuleCode& code, std::span<Location> locations,
                                     bool is_in_kernel) {
  std::vector<Function> functions;
  FileOffset from{};
  FileOffset until{};
  uint32_t generation = 0;
  for (Location& location : locations) {
    const bool is_within =
        location.offset > from && location.offset < until && location.code_generation == generation;
    if (location.is_return_address && !is_within && follows_no_call(code, location, is_in_kernel)) {
      location.is_return_address = false;
    }
    const FileOffset offset = location.code_offset();
    if (offset < from || offset >= until || location.code_generation != generation) {
      from = offset;
      generation = location.code_generation;
      if (std::optional<CodeSymbol> found = code.symbol_at(offset, generation)) {
        until = found->same_until;
        functions.push_back({std::move(found->symbol),
                             {},
                             location.module,
                             found->kind,
                             found->start,
                             found->size});
      } else {
        until = offset;
        functions.push_back({address_name(location.offset),
                             {},
                             location.module,
                             FunctionKind::Unknown,
                             location.offset});
      }
    }
    location.function = FunctionId::at(functions.size() - 1);
  }
  return functions;
}

void demangle_names(std::span<Function> functions) {
  parallel_ranges(functions.size(), kNamesPerJob, [&](size_t begin, size_t end) {
    for (Function& function : functions.subspan(begin, end - begin)) {
      if (!function.name.starts_with('_')) continue;
      std::string name = binary::demangle(function.name);
      if (name != function.name) function.symbol = std::exchange(function.name, std::move(name));
    }
  });
}

// Adds parameters to the names that several symbols share, if they then differ.
void tell_overloads_apart(std::span<Function> functions) {
  absl::flat_hash_map<std::string_view, std::vector<Function*>> by_name;
  for (Function& function : functions) {
    if (!function.symbol.empty()) by_name[function.name].push_back(&function);
  }
  std::vector<std::vector<Function*>> groups;
  for (auto& [name, group] : by_name) {
    if (group.size() > 1) groups.push_back(std::move(group));
  }
  parallel_for(groups.size(), [&](size_t index) {
    const std::vector<Function*>& group = groups[index];
    std::vector<std::string> names;
    names.reserve(group.size());
    for (const Function* function : group)
      names.push_back(binary::demangle_with_parameters(function->symbol));
    if (std::ranges::adjacent_find(names, std::not_equal_to()) == names.end()) return;
    for (size_t at = 0; at < group.size(); ++at) group[at]->name = std::move(names[at]);
  });
}

// The first function of each start and name takes the place of the later ones.
std::vector<Function> name_functions(const ModuleCode& code, std::span<Location> locations,
                                     bool is_in_kernel) {
  std::vector<std::vector<Function>> found((locations.size() - 1) / kLocationsPerJob + 1);
  const auto part = [&](size_t job) {
    const std::span<Location> rest = locations.subspan(job * kLocationsPerJob);
    return rest.first(std::min(rest.size(), kLocationsPerJob));
  };
  parallel_for(found.size(),
               [&](size_t job) { found[job] = find_functions(code, part(job), is_in_kernel); });

  size_t most = 0;
  for (const std::vector<Function>& some : found) most += some.size();
  std::vector<Function> functions;
  functions.reserve(most);  // The keys below point into it.
  absl::flat_hash_map<std::tuple<FileOffset, uint64_t, std::string_view>, FunctionId> ids(most);
  for (size_t job = 0; job < found.size(); ++job) {
    std::vector<FunctionId> merged;
    for (Function& function : found[job]) {
      const Function& added = functions.emplace_back(std::move(function));
      const auto [known, is_new] = ids.try_emplace({added.start, added.size, added.name},
                                                   FunctionId::at(functions.size() - 1));
      if (!is_new) functions.pop_back();
      merged.push_back(known->second);
    }
    for (Location& location : part(job)) location.function = merged[location.function.value];
  }
  return functions;
}

class SourceFrameWriter {
 public:
  explicit SourceFrameWriter(ModuleNames& names) : names_(names) {}

  void add(Location& location, const binary::InlineChain& chain) {
    location.first_source_frame = static_cast<uint32_t>(names_.source_frames.size());
    location.source_frame_count = static_cast<uint16_t>(chain.size());
    for (const binary::SourceLine& level : chain) {
      const FunctionId function = level.inlined_symbol.empty()
                                      ? location.function
                                      : inlined_function(level.inlined_symbol, location.module);
      names_.source_frames.push_back({function, file_id(level.file), level.line});
    }
  }

 private:
  FunctionId inlined_function(std::string_view symbol, ModuleId module) {
    const auto [known, is_new] = by_symbol_.try_emplace(symbol);
    if (!is_new) return known->second;
    const auto [named, is_new_name] =
        by_name_.try_emplace(binary::demangle(symbol), FunctionId::at(names_.functions.size()));
    if (is_new_name) {
      names_.functions.push_back({named->first, std::string(named->first != symbol ? symbol : ""),
                                  module, FunctionKind::Inlined});
    }
    return known->second = named->second;
  }

  SourceFileId file_id(std::string_view path) {
    if (path.empty()) return SourceFileId::none();
    const auto [known, is_new] = files_.try_emplace(path, SourceFileId::at(files_.size()));
    if (is_new) names_.source_files.push_back(path);
    return known->second;
  }

  ModuleNames& names_;
  absl::flat_hash_map<std::string_view, FunctionId> by_symbol_;
  absl::flat_hash_map<std::string, FunctionId> by_name_;
  absl::flat_hash_map<std::string_view, SourceFileId> files_;
};

// For locations of one generation. With run-time addresses, each process has its own location for
// the same code, and those share their frames.
void add_source_frames(const ModuleCode& code, std::span<Location* const> locations,
                       size_t fewest_levels, SourceFrameWriter& writer) {
  std::vector<FileOffset> offsets;
  for (const Location* const location : locations) {
    if (offsets.empty() || offsets.back() != location->code_offset())
      offsets.push_back(location->code_offset());
  }
  const std::vector<binary::InlineChain> chains =
      code.source_at(offsets, locations.front()->code_generation);
  auto chain = chains.begin();
  const Location* previous = nullptr;
  for (Location* const location : locations) {
    if (previous != nullptr && previous->code_offset() != location->code_offset()) {
      ++chain;
      previous = nullptr;
    }
    if (previous != nullptr && previous->function == location->function) {
      location->first_source_frame = previous->first_source_frame;
      location->source_frame_count = previous->source_frame_count;
    } else if (chain->size() >= fewest_levels) {
      writer.add(*location, *chain);
    }
    previous = location;
  }
}

}  // namespace

void spell_names(std::span<Function> functions) {
  demangle_names(functions);
  tell_overloads_apart(functions);
}

ModuleNames name_module(const Module& module, const ModuleCode& code, std::span<Location> locations,
                        NamingOptions options) {
  ModuleNames names;
  if (module.kind == ModuleKind::Marker) {
    for (Location& location : locations) {
      const char* const name = location.offset.value == 0 ? "[stack cut]" : "[no stack]";
      location.function = FunctionId::at(names.functions.size());
      names.functions.push_back({name, {}, location.module, FunctionKind::Marker});
    }
    return names;
  }
  names.functions = name_functions(code, locations, module.privilege == Privilege::Kernel);
  if (options.spells_names) spell_names(names.functions);
  const auto is_named = [](const Function& function) {
    return function.kind == FunctionKind::Symbol;
  };
  if (!std::ranges::all_of(names.functions, is_named)) names.problem = code.problem();
  if (!options.inlines && !options.source_lines) return names;

  std::map<uint32_t, std::vector<Location*>> by_generation;
  for (Location& location : locations) by_generation[location.code_generation].push_back(&location);
  SourceFrameWriter writer(names);
  for (const auto& [generation, some] : by_generation)
    add_source_frames(code, some, options.source_lines ? 1 : 2, writer);
  return names;
}

}  // namespace hotline::symbols
