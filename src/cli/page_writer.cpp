#include "cli/page_writer.h"

#include <set>

#include "base/output_file.h"
#include "cli/common_options.h"
#include "cli/input/timeline_input.h"
#include "html/page.h"
#include "text/clock_alignment.h"
#include "text/gpu_idle/gpu_idle.h"
#include "text/verdict.h"

namespace hotline::cli {
namespace {

constexpr size_t kListedCauses = 5;

std::vector<FunctionId> first_causes(const analysis::IdleExplanation& idle) {
  std::vector<FunctionId> functions;
  for (const analysis::GpuIdle& gpu : idle.gpus) {
    for (const analysis::IdleCause& cause : gpu.causes | std::views::take(kListedCauses)) {
      if (cause.stands_out && !cause.is_waiting) functions.push_back(cause.function);
    }
  }
  return functions;
}

html::PageWords page_words(const Profile& profile, const analysis::Timeline& timeline,
                           const analysis::IdleExplanation& idle, const std::string& title,
                           std::span<const std::string> verdict) {
  html::PageWords words{title, profile.diagnostics.warnings, text::alignment_lines(timeline)};
  std::ranges::copy(verdict, std::back_inserter(words.verdict));
  for (const analysis::TimedSource& source : timeline.sources) {
    std::ranges::copy(source.notes, std::back_inserter(words.verdict));
  }
  for (const analysis::GpuIdle& gpu : idle.gpus) {
    words.idle_notes.push_back(text::gpu_idle_notes(idle, gpu));
  }
  return words;
}

// The page tells this too, but only beside each function.
void add_withheld_sources(const analysis::Listings& listings, std::vector<std::string>& lines) {
  std::vector<analysis::DoubtedSource> withheld;
  std::set<std::string_view> files;
  for (const analysis::Listing& listing : listings.all()) {
    for (const analysis::DoubtedSource& source : listing.annotation.doubted_sources) {
      if (source.is_withheld() && files.insert(source.file).second) withheld.push_back(source);
    }
  }
  if (withheld.empty()) return;
  lines.push_back(withheld.front().sentence());
  if (withheld.front().is_newer()) lines.back() += "; hotline html --symfs / shows it";
  if (withheld.size() > 1) lines.back() += fmt::format(" ({} files are left out)", withheld.size());
}

}  // namespace

OptionTable page_option_table(PageOptions& options) {
  return OptionTable{
             {"--title TEXT", "The page's title (default: the recorded command)",
              store_text(options.title)},
             idle_below_option(options.idle_below),
             {"--no-source", "Leave source code out of the page",
              set(options.embeds_source, false)},
         } +
         inline_options(options.inlines);
}

ingest::LoadOptions page_load_options(const PageOptions& options) {
  return {.stacks = true, .inlines = options.inlines, .branches = true};
}

WrittenPage write_page(const Profile& profile, symbols::Binaries& binaries,
                       const analysis::Timeline& timeline, const PageOptions& options,
                       Progress& progress) {
  OutputFile file(options.path);
  progress.stage("looking at the GPU's idle time");
  const analysis::IdleExplanation idle = explain_gpu_idle(profile, timeline, {options.idle_below});
  progress.stage("reading the hot code");
  const analysis::Tracks tracks(profile, timeline);
  const analysis::Listings listings(
      tracks, timeline, first_causes(idle), binaries,
      {.source_text = options.embeds_source, .source_search = options.source_search});
  progress.stage("judging the recording");
  std::vector<std::string> verdict = text::verdict_lines(profile);
  html::PageWords words = page_words(profile, timeline, idle, options.title, verdict);
  const analysis::StackView view{.inlines = options.inlines};
  html::write_page({profile, timeline, tracks, idle, listings, std::move(words), view}, file.out(),
                   progress);
  file.publish();
  progress.finish();
  if (options.embeds_source) add_withheld_sources(listings, verdict);
  const char* const warning =
      listings.have_source_text() ? ", with source code in it (--no-source leaves that out)" : "";
  return {std::move(verdict), fmt::format("wrote {}{}", options.path, warning)};
}

}  // namespace hotline::cli
