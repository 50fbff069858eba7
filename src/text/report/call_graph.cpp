#include "text/report/call_graph.h"

#include <string>
#include <vector>

#include "text/branches/labels.h"
#include "text/report/labels.h"

namespace hotline::text {
namespace {

using analysis::CallNode;
using analysis::Weight;

constexpr std::string_view kMargin = "            ";
constexpr std::string_view kBar = "|          ";
constexpr std::string_view kNoBar = "           ";

void put_value(TextBuffer& out, GraphValue value, Weight weight, uint64_t whole) {
  if (value == GraphValue::Percent)
    return put_percent(out, analysis::percent(weight.period, whole));
  out.decimal(value == GraphValue::Period ? weight.period : weight.samples);
}

// Draws a tree. A run of calls that neither forks nor ends is a column of names, and each branch
// at its end moves one step to the right:
//
//   ---main
//      run
//      |
//      |--30.00%--parse
//      |          scan
//      |
//       --10.00%--print
class TreeWriter {
 public:
  TreeWriter(const RowGraph& graph, Piece& out)
      : graph_(graph), out_(out), is_fractal_(graph.style.graph.mode == GraphMode::Fractal) {}

  void write() {
    open_fork(write_trunk());
    // Stacks can be deeper than our own may grow, so the forks are kept in a list.
    while (!forks_.empty()) {
      Fork& fork = forks_.back();
      indent_.resize(fork.indent);
      if (fork.branches.empty()) {
        write_rest(fork);
        forks_.pop_back();
      } else {
        open_fork(write_branch(fork));
      }
    }
    if (has_lines_) out_.put('\n');
  }

 private:
  struct Fork {
    std::span<const CallNode> branches;  // Those still to be drawn.
    size_t indent;
    uint64_t whole;
    Weight rest;  // Of the pruned branches, where the mode shows them.
  };

  // The only child of a node, if every path goes on to it.
  const CallNode* sequel(const CallNode& node) const {
    const bool goes_on = node.child_count == 1 && !node.is_pruned && node.ending.samples == 0;
    return goes_on ? graph_.tree.children(node).data() : nullptr;
  }

  void put_node(const CallNode& node) {
    if (graph_.steps.empty()) {
      put_function(out_, graph_.profile.functions[node.function], graph_.style.labels);
    } else {
      put_history_step(out_, graph_.profile, graph_.steps[&node - &graph_.tree.root()],
                       graph_.style.labels);
    }
  }

  // Writes the names from `first` to the next fork, and returns the last node.
  const CallNode& write_run(const CallNode& first) {
    for (const CallNode* node = &first;; node = sequel(*node)) {
      if (node != &first) out_.put(indent_);
      put_node(*node);
      out_.put('\n');
      out_.bound_size();
      has_lines_ = true;
      if (sequel(*node) == nullptr) return *node;
    }
  }

  // The calls that all paths begin with need no figure.
  const CallNode& write_trunk() {
    const CallNode* above = &graph_.tree.root();
    const CallNode* first = sequel(*above);
    if (first != nullptr && first->function == graph_.row_function) {
      above = first;
      first = sequel(*first);
    }
    if (first == nullptr) return *above;
    out_.put(indent_);
    out_.put("|\n");
    out_.put(indent_);
    out_.put("---");
    indent_ += "   ";
    return write_run(*first);
  }

  void open_fork(const CallNode& node) {
    if (node.child_count == 0) return;
    Fork fork{graph_.tree.children(node), indent_.size(), graph_.whole_period, {}};
    if (is_fractal_) {
      fork.rest = node.total - node.ending;
      fork.whole = fork.rest.period;
      for (const CallNode& branch : fork.branches) fork.rest = fork.rest - branch.total;
    }
    forks_.push_back(fork);
  }

  void write_label(char joint, Weight weight, uint64_t whole) {
    out_.put(indent_);
    out_.put(joint);
    out_.put("--");
    put_value(out_, graph_.style.graph.value, weight, whole);
    out_.put("--");
  }

  const CallNode& write_branch(Fork& fork) {
    const CallNode& branch = fork.branches.front();
    fork.branches = fork.branches.subspan(1);
    const bool is_last = fork.branches.empty() && fork.rest.samples == 0;
    out_.put(indent_);
    out_.put(kBar);
    out_.put('\n');
    write_label(is_last ? ' ' : '|', branch.total, fork.whole);
    indent_ += is_last ? kNoBar : kBar;
    return write_run(branch);
  }

  void write_rest(const Fork& fork) {
    if (fork.rest.samples == 0) return;
    write_label(' ', fork.rest, fork.whole);
    out_.put("[...]\n");
  }

  const RowGraph& graph_;
  Piece& out_;
  bool is_fractal_;
  bool has_lines_ = false;
  std::string indent_{kMargin};
  std::vector<Fork> forks_;
};

void write_paths(const RowGraph& graph, Piece& out) {
  const GraphStyle& style = graph.style.graph;
  const bool is_flat = style.mode == GraphMode::Flat;
  const std::string& chosen = graph.style.table.separator;
  const std::string_view separator = chosen.empty() ? std::string_view(";") : chosen;
  for (const uint32_t node :
       analysis::heaviest_endings(graph.tree, graph.min_period, style.limit)) {
    if (is_flat) out.put(kNoBar);
    put_value(out, style.value, graph.tree.nodes[node].ending, graph.whole_period);
    std::string_view before = " ";
    for (const FunctionId function : analysis::path_to(graph.tree, node)) {
      out.put(is_flat ? "\n                " : std::exchange(before, separator));
      put_function(out, graph.profile.functions[function], graph.style.labels);
    }
    out.put(is_flat ? "\n\n" : "\n");
    out.bound_size();
  }
}

}  // namespace

void write_call_graph(const RowGraph& graph, Piece& out) {
  const GraphMode mode = graph.style.graph.mode;
  if (mode == GraphMode::Flat || mode == GraphMode::Folded) return write_paths(graph, out);
  TreeWriter(graph, out).write();
}

}  // namespace hotline::text
