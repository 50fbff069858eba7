#include "tui/views/outline.h"

namespace hotline::tui {

using analysis::CallNode;

void Outline::build(const RankedRows& ranking, const std::vector<uint32_t>& rows) {
  lines_.clear();
  for (auto& [identity, open] : open_) open.row.reset();
  std::vector<uint32_t> sums;  // The lines of the open ones that the next row may be part of.
  for (const uint32_t row : rows) {
    const uint32_t level = ranking.table.rows[row].level;
    if (level > sums.size()) continue;
    sums.resize(level);
    const auto line = static_cast<uint32_t>(lines_.size());
    const auto open = open_.find(ranking.identities[row]);
    lines_.push_back({.is_open = open != open_.end(),
                      .can_open = true,
                      .row = row,
                      .parent = sums.empty() ? line : sums.back(),
                      .identity = ranking.identities[row],
                      .guides = std::string(size_t{level} * 2, ' ')});
    if (open == open_.end()) continue;
    OpenRow& shown = open->second;
    shown.row = row;
    if (ranking.is_sum(row)) {
      sums.push_back(line);
    } else if (shown.tree) {
      add_below(shown, shown.tree->start(), lines_.back().guides + "  ", shown.follows_heaviest);
    }
  }
}

// The last line is the open one, and `node` is its node.
void Outline::add_below(const OpenRow& open, uint32_t node, const std::string& guides,
                        bool is_heaviest) {
  const Tree& tree = *open.tree;
  const auto parent = static_cast<uint32_t>(lines_.size() - 1);
  analysis::Identity above = lines_.back().identity;
  const auto add = [&](Line::Kind kind, uint32_t shown, std::string_view joint) -> Line& {
    const analysis::Identity step =
        kind == Line::Kind::Rest
            ? 0
            : analysis::identity_of(tree.question.profile(), tree.nodes[shown].function);
    return lines_.emplace_back(Line{.kind = kind,
                                    .row = lines_[parent].row,
                                    .parent = parent,
                                    .node = shown,
                                    .tree = &tree,
                                    .identity = analysis::identity_below(above, step),
                                    .guides = guides + std::string(joint)});
  };
  while (tree.nodes[node].child_count == 1 && !tree.nodes[node].is_pruned) {
    node = tree.nodes[node].first_child;
    above = add(Line::Kind::Link, node, "").identity;
  }
  const CallNode& fork = tree.nodes[node];
  for (uint32_t i = 0; i < fork.child_count; ++i) {
    const uint32_t child = fork.first_child + i;
    const bool is_last = i + 1 == fork.child_count && !fork.is_pruned;
    const bool leads = is_heaviest && i == 0;
    Line& line = add(Line::Kind::Branch, child, is_last ? "└" : "├");
    line.can_open = tree.nodes[child].child_count > 0 || tree.nodes[child].is_pruned;
    line.is_open = line.can_open && open.toggled.contains(line.identity) != leads;
    if (line.is_open) add_below(open, child, guides + (is_last ? " " : "│"), leads);
  }
  if (fork.is_pruned) add(Line::Kind::Rest, node, "└");
}

Outline::OpenRow& Outline::open_row_of(size_t line) {
  while (lines_[line].kind != Line::Kind::Row) line = lines_[line].parent;
  return open_[lines_[line].identity];
}

void Outline::toggle(size_t line) {
  const Line& chosen = lines_[line];
  OpenRow& open = open_row_of(line);
  if (chosen.kind == Line::Kind::Row) {
    if (chosen.is_open) open_.erase(chosen.identity);
  } else if (!open.toggled.insert(chosen.identity).second) {
    open.toggled.erase(chosen.identity);
  }
}

void Outline::open_heaviest(analysis::Identity row) {
  OpenRow& open = open_[row];
  open.follows_heaviest = true;
  open.toggled.clear();
}

size_t Outline::last_below(size_t line) const {
  size_t last = line;
  while (last + 1 < lines_.size() && lines_[last + 1].parent <= last &&
         lines_[last + 1].parent >= line) {
    ++last;
  }
  return last;
}

}  // namespace hotline::tui
