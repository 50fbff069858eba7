// What the flags of `report` mean together: the columns, the graphs and the data to load.
#include <algorithm>

#include "analysis/branches/tables.h"
#include "cli/report/report_options.h"

namespace hotline::cli {
namespace {

using analysis::Direction;
using analysis::EventLayout;
using analysis::Field;
using analysis::Key;
using analysis::Measure;
using text::GraphMode;

template <typename T>
void add_once(std::vector<T>& list, const T& item) {
  if (std::ranges::find(list, item) == list.end()) list.push_back(item);
}

void plan_branch_loading(bool sorts_by_choice, ReportPlan& plan) {
  const analysis::Grouping& grouping = plan.query.grouping;
  const BranchView view = plan.branches;
  plan.shows_ipc = sorts_by_choice && !plan.query.is_hierarchy && view != BranchView::Off &&
                   analysis::asks_about(grouping, Key::Function);
  plan.load.branches = plan.shows_ipc || view >= BranchView::Entries;
  plan.load.source_lines |=
      view > BranchView::Entries || analysis::asks_about(grouping, Key::SourceLine);
}

}  // namespace

std::vector<Key> usual_keys(BranchView view) {
  if (view == BranchView::History) return {Key::SourceLine, Key::Function, Key::Module};
  if (view != BranchView::Entries) return {Key::Comm, Key::Module, Key::Function};
  return {Key::Comm, Key::FromModule, Key::FromFunction, Key::ToFunction, Key::Cycles};
}

void ReportOptions::settle_branch_view(ReportPlan& plan) const {
  const auto is_branch_field = [](const Field& field) {
    return std::holds_alternative<Key>(field) && analysis::is_branch_key(std::get<Key>(field));
  };
  BranchView& view = plan.branches;
  if (std::ranges::any_of(sort_, is_branch_field) ||
      std::ranges::any_of(fields_, is_branch_field)) {
    if (view != BranchView::IpcOnly && view != BranchView::Entries) {
      fail_usage("keys that describe a branch go only with -b");
    }
    view = BranchView::Entries;
  }
  if (view < BranchView::Entries) return;
  if (plan.format == ReportFormat::Folded) fail_usage("--format folded cannot show branch records");
  plan.query.layout = EventLayout::Apart;
  if (view == BranchView::History) {
    if (plan.format != ReportFormat::Text || plan.query.is_hierarchy ||
        plan.style.graph.mode > GraphMode::Fractal || direction_ == Direction::ToCallees) {
      fail_usage(
          "--branch-history is a tree of text, newest first, under rows without a hierarchy");
    }
  } else if (asks_for_graphs()) {
    fail_usage("branches have no call graph; see --branch-history");
  } else if (view == BranchView::TotalCycles &&
             (!sort_.empty() || !fields_.empty() || plan.query.is_hierarchy)) {
    fail_usage("--total-cycles has no columns to choose with --sort, --fields or --hierarchy");
  }
}

void ReportOptions::refuse_what_would_be_ignored(const ReportPlan& plan) const {
  const analysis::ReportQuery& query = plan.query;
  const text::TableStyle& table = plan.style.table;
  const bool is_folded = plan.format == ReportFormat::Folded;
  const bool hides_names = query.hides_unnamed || !query.name_part.empty();
  if (plan.format != ReportFormat::Text &&
      (query.is_hierarchy || !table.separator.empty() || !table.widths.empty())) {
    fail_usage("--hierarchy, --field-separator and --column-widths need --format text");
  }
  if (asks_for_graphs() && (is_folded || plan.format == ReportFormat::Csv)) {
    fail_usage("--call-graph needs --format text or json");
  }
  if (is_folded && (!sort_.empty() || !fields_.empty() || hides_names || query.min_percent > 0)) {
    fail_usage(
        "--format folded has no rows for --sort, --fields, --percent-limit, --symbol-filter or -U");
  }
  if (hides_names && !analysis::asks_about(query.grouping, Key::Function)) {
    fail_usage("--symbol-filter and --hide-unresolved need the key 'symbol'");
  }
}

void ReportOptions::choose_columns(ReportPlan& plan) const {
  std::vector<Field>& columns = plan.style.columns;
  for (const Field& field : fields_) add_once(columns, field);
  if (fields_.empty()) {
    if (plan.query.totals) columns.emplace_back(Measure::TotalShare);
    columns.emplace_back(Measure::SelfShare);
  }
  if (shows_samples_) add_once<Field>(columns, Measure::Samples);
  if (shows_period_) add_once<Field>(columns, Measure::Period);
  for (const Field& field : sort_) add_once(columns, field);
  const auto is_key = [](const Field& field) { return std::holds_alternative<Key>(field); };
  if (std::ranges::none_of(columns, is_key)) {
    std::ranges::copy(usual_keys(plan.branches), std::back_inserter(columns));
  }
  for (const Field& field : columns) {
    if (is_key(field)) plan.query.grouping.keys.push_back(std::get<Key>(field));
  }
  if (!fields_.empty()) {
    plan.query.order = sort_.empty() ? fields_ : sort_;
  } else if (!sort_.empty() && !is_key(sort_.front())) {
    plan.query.order = sort_;
  }
}

ReportPlan ReportOptions::plan(bool has_stacks) const {
  ReportPlan plan = plan_;
  plan.asked_direction = direction_;
  analysis::ReportQuery& query = plan.query;
  const bool is_text = plan.format == ReportFormat::Text;
  const bool is_folded = plan.format == ReportFormat::Folded;
  if (!is_text) query.layout = EventLayout::Apart;
  settle_branch_view(plan);
  const bool is_history = plan.branches == BranchView::History;
  has_stacks &= plan.branches < BranchView::Entries;

  const bool lists_totals = std::ranges::count(fields_, Field(Measure::TotalShare)) > 0;
  if (has_stacks && (fields_.empty() ? shows_children_ : lists_totals) && !query.is_hierarchy) {
    query.totals = plan.view;
  }
  choose_columns(plan);
  refuse_what_would_be_ignored(plan);
  if ((has_stacks || is_history) && shows_graphs_.value_or(is_text)) {
    const text::GraphStyle& style = plan.style.graph;
    const bool is_fractal = is_text && style.mode == GraphMode::Fractal;
    const bool is_tree = is_fractal || (is_text && style.mode == GraphMode::Graph);
    plan.graphs = {direction_.value_or(query.totals ? Direction::ToCallees : Direction::ToCallers),
                   plan.view, graph_threshold_, is_fractal, is_tree ? style.limit : UINT32_MAX};
    query.callers_first = query.totals.has_value();
  }
  plan.load.stacks = query.totals || plan.graphs || is_folded;
  plan.load.inlines = plan.load.stacks && plan.view.inlines;
  plan.load.source_lines = query.grouping.needs_source();
  plan_branch_loading(!sort_.empty() && fields_.empty(), plan);
  return plan;
}

void elide_constant_columns(const analysis::Filter& filter, ReportPlan& plan) {
  std::vector<Field> columns = plan.style.columns;
  const auto elide = [&](Key key, std::string_view name, const std::vector<std::string>& values) {
    if (values.size() != 1) return;
    plan.style.constants.push_back(fmt::format("{}: {}", name, values[0]));
    // With totals, the callers of the chosen code have rows too.
    // A branch leads to other code than the sample's.
    const bool varies = plan.query.totals || plan.branches == BranchView::Entries;
    if (key == Key::Comm || !varies) std::erase(columns, Field(key));
  };
  elide(Key::Comm, "comm", filter.comms);
  elide(Key::Module, "dso", filter.dsos);
  elide(Key::Function, "symbol", filter.symbols);
  if (plan.style.columns.size() - columns.size() < plan.query.grouping.keys.size()) {
    plan.style.columns = columns;
  }
}

}  // namespace hotline::cli
