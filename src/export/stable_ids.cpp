#include "export/stable_ids.h"

#include <fmt/format.h>
#include <xxhash.h>

#include "analysis/matching/stable_names.h"

namespace hotline::exports {
namespace {

uint64_t hash_of(const std::string& text) { return XXH3_64bits(text.data(), text.size()); }

}  // namespace

IdText::IdText(uint64_t id) {
  for (size_t at = letters_.size(); at-- > 0; id >>= 5) {
    letters_[at] = "abcdefghijklmnopqrstuvwxyz234567"[id & 31];
  }
}

uint64_t function_id(const Module& module, const Function& function, std::string_view signature) {
  // Some recordings pad a build id with zeros.
  std::string build = module.build_id.hex();
  build.erase(build.find_last_not_of('0') + 1);
  if (build.empty()) build = analysis::stable_name(module);
  return hash_of(
      fmt::format("{}\n{}\n{:d}", build, signature, function.kind == FunctionKind::Inlined));
}

uint64_t stack_id(std::span<const uint64_t> functions) {
  return XXH3_64bits(functions.data(), functions.size_bytes());
}

uint64_t recording_id(const Profile& profile) {
  // Samples without times could agree in all else.
  const Column<uint64_t>& periods = profile.samples.period;
  const Column<LocationId>& locations = profile.samples.location;
  uint64_t sum = 0;
  for (size_t row = 0; row < periods.size() && profile.last_sample_time == 0; ++row) {
    sum += periods[row] + profile.locations[locations[row]].offset.value;
  }
  return hash_of(fmt::format("{}\n{}\n{} {} {} {}", profile.origin.host_name,
                             fmt::join(profile.origin.command, " "), periods.size(),
                             profile.first_sample_time, profile.last_sample_time, sum));
}

}  // namespace hotline::exports
