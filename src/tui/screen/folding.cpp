#include "tui/screen/folding.h"

#include <absl/strings/str_replace.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <tuple>
#include <vector>

#include "tui/screen/letters.h"

namespace hotline::tui {
namespace {

// What stands between a pair of brackets.
struct Group {
  size_t begin = 0;
  size_t end = 0;  // 0 while it is open.
  std::optional<size_t> parent;
  size_t depth = 0;
  bool is_parameters = false;
  bool is_kept = false;
  std::optional<size_t> folded_from;
  struct Item {
    size_t begin;
    size_t first_group;
  };
  std::vector<Item> items;  // All but the first.
  size_t saved = 0;         // Bytes that folding has taken out of it.
};

// The length of "operator<<" and the like at the start of `text`, whose brackets pair with nothing.
size_t operator_length(std::string_view text) {
  constexpr std::string_view kWord = "operator";
  if (text.starts_with("->")) return 2;
  if (!text.starts_with(kWord)) return 0;
  return std::min(text.find_first_not_of("<>=-*", kWord.size()), text.size());
}

std::vector<Group> find_groups(std::string_view name) {
  std::vector<Group> groups;
  std::optional<size_t> open;
  for (size_t at = 0; at < name.size();
       at += std::max<size_t>(1, operator_length(name.substr(at)))) {
    const char c = name[at];
    if (c == '<' || c == '(') {
      // Rust's "<Type as Trait>::method" says nothing without its first group.
      groups.push_back({.begin = at + 1,
                        .parent = open,
                        .depth = open ? groups[*open].depth + 1 : 0,
                        .is_parameters = c == '(',
                        .is_kept = at == 0});
      open = groups.size() - 1;
    } else if (open && c == (groups[*open].is_parameters ? ')' : '>')) {
      groups[*open].end = at;
      open = groups[*open].parent;
    } else if (open && name.substr(at).starts_with(", ")) {
      groups[*open].items.push_back({at + 2, groups.size()});
    }
  }
  return groups;
}

// Folds as few of its last items as save `excess`, or else all. Returns the bytes saved.
size_t fold_group(std::vector<Group>& groups, size_t index, size_t excess) {
  Group& group = groups[index];
  size_t inner = group.saved;  // In the groups from `next` on.
  size_t next = index + 1;
  size_t from = group.begin;
  size_t gain = group.end - group.begin - inner - 1;
  for (const auto& [begin, first_group] : group.items) {
    for (; next < first_group; ++next)
      inner -= groups[next].parent == index ? groups[next].saved : 0;
    if (group.end - begin - inner <= excess) break;
    from = begin;
    gain = group.end - begin - inner - 1;
  }
  group.folded_from = from;
  group.saved += gain;
  return gain;
}

std::string fold_groups(std::string_view name, size_t excess) {
  std::vector<Group> groups = find_groups(name);
  std::vector<size_t> order(groups.size());
  std::iota(order.begin(), order.end(), 0);
  // Of equally deep ones the last goes first: allocators and comparators say the least.
  std::ranges::sort(order, std::greater(), [&](size_t i) {
    return std::tuple(groups[i].depth, !groups[i].is_parameters, i);
  });
  for (const size_t index : order) {
    Group& group = groups[index];
    if (excess > 0 && !group.is_kept && group.end > group.begin + group.saved + 1) {
      excess -= std::min(excess, fold_group(groups, index, excess));
    }
    if (group.parent) groups[*group.parent].saved += group.saved;
  }
  std::ranges::sort(groups, {}, &Group::folded_from);
  std::string folded;
  size_t done = 0;
  for (const Group& group : groups) {
    if (!group.folded_from || *group.folded_from < done) continue;
    folded.append(name.substr(done, *group.folded_from - done)).append("…");
    done = group.end;
  }
  return folded.append(name.substr(done));
}

}  // namespace

std::string fold_name(std::string_view name, int width) {
  if (width_of(name) <= width) return std::string(name);
  std::string shown = absl::StrReplaceAll(std::string(name), {{"(anonymous namespace)::", ""},
                                                              {"__cxx11::", ""},
                                                              {"[abi:cxx11]", ""},
                                                              {"std::__1::", "std::"}});
  if (const int excess = width_of(shown) - width; excess > 0) shown = fold_groups(shown, excess);
  int excess = width_of(shown) - width;
  if (excess <= 0) return shown;

  std::string_view rest = shown;
  for (++excess; excess > 0;) {
    const size_t scope = rest.find("::");
    if (scope == std::string_view::npos) break;
    excess -= width_of(rest.substr(0, scope + 2));
    rest.remove_prefix(scope + 2);
  }
  const bool marks_scopes = excess <= 0 && rest.size() < shown.size();
  return cut_end((marks_scopes ? "…" : "") + std::string(rest), width);
}

}  // namespace hotline::tui
