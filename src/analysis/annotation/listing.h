// The half of an annotation that owes nothing to the samples: instructions, the names of their
// targets, and source lines. Parallel loops may use it. The names that it hands out live as long as
// it does.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <deque>
#include <string>
#include <string_view>

#include "analysis/annotation/annotation.h"
#include "analysis/annotation/source_files.h"
#include "analysis/machine_code.h"
#include "base/lazy.h"
#include "binary/plt.h"

namespace hotline::analysis {

class Lister {
 public:
  Lister(const Profile& profile, const MachineCode& machine_code, SourceSearch search);

  // Needs annotation.function, and fills its instructions.
  void add_instructions(const FunctionBytes& bytes, Annotation& annotation);
  // Fills their sources and doubted_sources. `code` has an entry for each.
  void add_sources(std::span<const FunctionBytes> code, bool with_text,
                   std::span<Annotation> annotations);

 private:
  struct Target {
    std::string_view name;  // Empty if it has none.
    uint64_t distance = 0;  // From the start of the function.
    FunctionId function = FunctionId::none();
  };
  // Each thread has its own, so that a name costs no lock.
  struct Known {
    std::deque<std::string> names;
    absl::flat_hash_map<std::string_view, std::string_view> demangled;
    absl::flat_hash_map<std::tuple<const void*, const void*, std::string_view>, const SourceFile*>
        files;  // By module, checksum and path.
    absl::flat_hash_map<std::tuple<ModuleId, ElfAddress, uint32_t>, Target> targets;
  };

  Target target_at(const FunctionBytes& bytes, ModuleId module, ElfAddress address);
  // What a slot of the global offset table points at; nothing for any other address.
  std::optional<Target> target_through(const FunctionBytes& bytes, ModuleId module,
                                       ElfAddress slot);
  void name_data(const FunctionBytes& bytes, ModuleId module, ElfAddress data,
                 AnnotatedInstruction& instruction, TextBuffer& text);
  void name_target(const FunctionBytes& bytes, FunctionId function,
                   AnnotatedInstruction& instruction, TextBuffer& text);
  std::string_view demangled(std::string_view symbol);
  const SourceFile& source_file(const symbols::ModuleCode& module, const binary::SourceLine& line);
  // `module` is null if no text is wanted.
  void add_chains(std::span<const binary::InlineChain> chains, const symbols::ModuleCode* module,
                  Annotation& annotation);
  void add_source_text(const symbols::ModuleCode& module, const binary::InlineChain& chain,
                       Annotation& annotation);

  const Profile& profile_;
  const MachineCode& machine_code_;
  SourceFiles source_files_;
  absl::flat_hash_map<std::pair<ModuleId, FileOffset>, FunctionId> functions_by_start_;
  std::vector<Lazy<std::vector<binary::GotSlot>>> got_slots_;  // By module.
  PerWorker<Known> known_;
};

}  // namespace hotline::analysis
