#include "text/diff/diff.h"

#include "base/output_file.h"
#include "base/path.h"
#include "cli/commands.h"
#include "cli/diff_options.h"
#include "cli/input/filter_options.h"
#include "cli/input/recording_list.h"
#include "html/diff_page.h"

namespace hotline::cli {
namespace {

constexpr int kRegressionStatus = 3;

class DiffCommand : public Command {
 public:
  OptionTable options() override { return diff_.options(inputs_.options() + filter_.options()); }

  int run(std::span<const std::string> operands) override {
    diff_.settle_sides(operands);
    inputs_.add(diff_.before);
    inputs_.add(diff_.after);
    std::optional<OutputFile> page;
    if (diff_.page_path) {
      inputs_.refuse_to_replace(*diff_.page_path);
      page.emplace(*diff_.page_path);
    }
    diff_.query.tree = page.has_value();
    analysis::Runs runs = load_runs();
    const analysis::ComparedEvent event = analysis::choose_event(runs, inputs_.paths());
    const analysis::Comparison comparison = compare(runs);

    const text::Diff diff{comparison, event, diff_.query.grouping, diff_.style};
    std::vector<std::string> notes = text::describe_matches(diff);
    std::ranges::copy(inputs_.verdict(), std::back_inserter(notes));
    progress_.finish();
    if (page) write_page(diff, notes, *page);
    if (diff_.page_path != "-") write(diff, runs, notes);
    for (const std::string& note : notes) tell_user(note);
    if (!diff_.fail_above) return 0;
    const auto rises = analysis::regressions(comparison, *diff_.fail_above);
    for (const analysis::RowChange* row : rises) tell_user(text::describe_rise(diff, *row));
    return rises.empty() ? 0 : kRegressionStatus;
  }

 private:
  analysis::Runs load_runs() {
    const ingest::LoadOptions wanted{.stacks = diff_.query.totals || diff_.query.tree,
                                     .source_lines = diff_.query.grouping.needs_source(),
                                     .branches = true};
    analysis::Runs runs{.profiles = inputs_.load_each(wanted, progress_),
                        .before = diff_.before.size()};
    for (const Profile& profile : runs.profiles) runs.filters.push_back(filter_.filter(profile));
    return runs;
  }

  analysis::Comparison compare(analysis::Runs& runs) {
    progress_.stage("comparing");
    std::vector<symbols::Binaries*> binaries;
    binaries.reserve(runs.size());
    for (size_t run = 0; run < runs.size(); ++run) binaries.push_back(&inputs_[run].binaries());
    analysis::Comparison comparison = analysis::compare(runs, binaries, diff_.query);
    if (diff_.style.only_paths && !comparison.paths) {
      fail("-c cycles needs records of all branches in every recording: record with -b");
    }
    if (diff_.style.only_paths && comparison.paths->empty()) {
      fail(
          "no path has known cycles: that takes a CPU that counts them, and the bounds of "
          "functions, which --symbol-path can give");
    }
    // A misspelt filter must not pass for a comparison without regressions.
    if (comparison.whole.before + comparison.whole.after == 0 && !diff_.style.only_paths) {
      fail("{}", explain_empty_selection(runs.profiles[0], runs.filters[0]));
    }
    return comparison;
  }

  void write(const text::Diff& diff, const analysis::Runs& runs,
             std::vector<std::string> warnings) const {
    Output out = Output::standard();
    if (diff_.format == text::Format::Json) {
      for (const Profile& profile : runs.profiles) {
        std::ranges::copy(profile.diagnostics.warnings, std::back_inserter(warnings));
      }
      text::write_diff_json(diff, warnings, out);
    } else if (diff_.format == text::Format::Csv) {
      text::write_diff_csv(diff, out);
    } else {
      text::write_diff_text(diff, out);
    }
    out.finish();
  }

  void write_page(const text::Diff& diff, std::vector<std::string> notes, OutputFile& page) const {
    const auto side = [](const std::vector<std::string>& paths) {
      const std::string first(base_name(paths[0]));
      return paths.size() == 1 ? first : fmt::format("{} and {} more", first, paths.size() - 1);
    };
    const auto name_of = [&](const auto& label) { return text::row_name(label, diff.grouping); };
    notes.insert(notes.begin(), text::describe_intervals(diff.comparison));
    html::write_diff_page({diff.comparison, diff.event, name_of,
                           side(diff_.before) + " → " + side(diff_.after), std::move(notes)},
                          page.out());
    page.publish();
  }

  RecordingList inputs_;
  FilterOptions filter_;
  DiffOptions diff_;
  Progress progress_;
};

}  // namespace

CommandEntry diff_command() {
  return {.name = "diff",
          .summary = "Compare recordings by absolute cost, and tell change from noise",
          .operands = Operands::Anywhere,
          .operand_usage = "[BEFORE AFTER]",
          .make = make_command<DiffCommand>};
}

}  // namespace hotline::cli
