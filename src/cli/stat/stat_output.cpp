#include "cli/stat/stat_output.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <tuple>

#include "base/output_file.h"

namespace hotline::cli {
namespace {

constexpr size_t kMostNamesInNote = 6;

std::string local_time_now() {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  char text[64];
  return {text,
          std::strftime(text, sizeof text, "%a %b %e %H:%M:%S %Y", ::localtime_r(&now, &local))};
}

}  // namespace

StatOutput::StatOutput(const StatOptions& options)
    : options_(options), descriptor_(options.log_descriptor.value_or(STDERR_FILENO)) {
  if (options.output_path == "-") {
    descriptor_ = STDOUT_FILENO;
  } else if (!options.output_path.empty()) {
    file_ = open_log(options.output_path, options.append ? O_APPEND : 0);
    descriptor_ = file_.get();
  }
  const int flags = ::fcntl(descriptor_, F_GETFL);
  if (flags < 0 || (flags & O_ACCMODE) == O_RDONLY)
    fail_usage("descriptor {} is not open for writing", descriptor_);
}

Output& StatOutput::text() {
  if (text_) return *text_;
  text_.emplace(descriptor_, file_ ? options_.output_path : "the counts");
  if (!file_) return *text_;
  if (!options_.append)
    std::ignore = ::ftruncate(descriptor_, 0);  // A pipe or device has nothing to lose.
  if (options_.style.format != text::Format::Json)
    text_->format("# started on {}\n\n", local_time_now());
  return *text_;
}

void StatOutput::tell(std::string_view note) const {
  const bool is_parsed = options_.style.format != text::Format::Text &&
                         descriptor_ == STDERR_FILENO && ::isatty(STDERR_FILENO) == 0;
  if (!is_parsed || options_.verbose) tell_user(note);
}

void StatOutput::explain_gaps(const events::CounterSet& set) {
  std::vector<std::pair<std::string_view, std::vector<std::string_view>>> causes;
  for (const events::Counter& counter : set.counters) {
    if (counter.problem.empty()) continue;
    auto cause = std::ranges::find(causes, counter.problem, &decltype(causes)::value_type::first);
    if (cause == causes.end()) cause = causes.insert(cause, {counter.problem, {}});
    if (std::ranges::count(cause->second, counter.event.name) == 0)
      cause->second.emplace_back(counter.event.name);
  }
  for (const auto& [problem, names] : causes) {
    if (!explained_.emplace(problem).second) continue;
    const size_t shown = std::min(names.size(), kMostNamesInNote);
    tell(fmt::format("{}{}: {}", fmt::join(std::span(names).first(shown), ", "),
                     shown < names.size() ? fmt::format(" and {} more", names.size() - shown) : "",
                     problem));
  }
}

}  // namespace hotline::cli
