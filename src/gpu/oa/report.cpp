#include "gpu/oa/report.h"

#include <algorithm>
#include <map>

#include "base/error.h"

namespace hotline::gpu::oa {
namespace {

constexpr size_t kMaxContexts = 250'000;

}  // namespace

Report::Report(const InputFile& file, const std::string& metrics_folder)
    : recording(file),
      set(find_recorded_set(recording.device(), metrics_folder)),
      counters(recording.device(), *recording.contents().layout, set) {}

std::vector<std::string> Report::notes(bool needs_definitions) const {
  const Contents& contents = recording.contents();
  std::vector<std::string> lines = contents.notes;
  if (const uint64_t losses = contents.lost_reports + contents.lost_buffers; losses > 0) {
    lines.push_back(fmt::format(
        "reports were lost while recording ({}x); a longer period avoids that", losses));
  }
  if (needs_definitions && has_other_guid()) {
    lines.emplace_back(
        "the metric set was recorded with another GUID, so its equations may not fit");
  }
  if (needs_definitions && !set) {
    lines.push_back(fmt::format(
        "no definitions of the metric set '{}' for {}, so only time, clocks and raw counters "
        "are known; {}",
        contents.device.set_symbol(), contents.device.name(), kHowToGetDefinitions));
  }
  return lines;
}

std::vector<ContextTotal> Report::totals_by_context() const {
  std::vector<ContextTotal> totals;
  std::map<uint32_t, size_t> places;
  std::vector<std::byte> buffer;
  for (size_t chunk = 0; chunk < recording.chunk_count(); ++chunk) {
    recording.visit(chunk, false, buffer, [&](const Measured& span) {
      const auto [place, is_new] = places.try_emplace(span.stretch.context, totals.size());
      if (places.size() > kMaxContexts) fail("a summary takes at most {} contexts", kMaxContexts);
      if (is_new) {
        totals.push_back({1, span});
      } else {
        ++totals[place->second].spans;
        totals[place->second].measured.extend(span);
      }
    });
  }
  std::ranges::stable_sort(totals, std::greater(), [](const ContextTotal& total) {
    return total.measured.counts[kTimeIndex];
  });
  return totals;
}

}  // namespace hotline::gpu::oa
