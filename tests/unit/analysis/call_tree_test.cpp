#include "analysis/trees/call_tree.h"

#include <gtest/gtest.h>

#include <string>

namespace hotline::analysis {
namespace {

// Location and function N are named by the Nth letter. Location 'i' is function 'h', with 'i'
// inlined into it. Each path runs from the root to the leaf and is one sample of period 1.
Profile profile_of(const std::vector<std::string>& paths) {
  Profile profile;
  profile.modules.add({});
  for (char name = 'a'; name <= 'i'; ++name) {
    profile.locations.add({.function = profile.functions.add({.name = {name}})});
  }
  profile.locations.back() = {.function = {7}, .source_frame_count = 2};
  profile.source_frames = {{.function = {8}}, {.function = {7}}};
  for (const std::string& path : paths) {
    Column<LocationId>& stack = profile.stacks.storage.emplace_back();
    for (const char name : path | std::views::reverse) stack.push_back(LocationId::at(name - 'a'));
    profile.samples.stack.push_back(StackId::at(profile.stacks.size()));
    profile.stacks.rows.push_back(stack);
    profile.samples.event.push_back({0});
    profile.samples.location.push_back(stack[0]);
    profile.samples.period.push_back(1);
  }
  return profile;
}

// "a3(b2 c1)"
std::string drawn(const CallTree& tree, const CallNode& node) {
  std::string text;
  for (const CallNode& child : tree.children(node)) {
    if (!text.empty()) text += ' ';
    text += static_cast<char>('a' + child.function.value) + std::to_string(child.total.period);
    if (child.child_count > 0) text += '(' + drawn(tree, child) + ')';
  }
  return text;
}

std::string tree_of(const std::vector<std::string>& paths, Direction direction,
                    const Pruning& pruning = {}, FunctionId from = FunctionId::none()) {
  const Profile profile = profile_of(paths);
  const CallTree tree = call_tree(Selection(profile), direction, pruning, {}, from);
  return drawn(tree, tree.root());
}

TEST(CallTree, RunsInBothDirections) {
  EXPECT_EQ(tree_of({"ab", "acb", "acb"}, Direction::ToCallees), "a3(c2(b2) b1)");
  EXPECT_EQ(tree_of({"ab", "acb", "acb"}, Direction::ToCallers), "b3(c2(a2) a1)");
}

TEST(CallTree, CountsARecursiveFunctionOnceForEachSample) {
  EXPECT_EQ(tree_of({"abcbd", "e"}, Direction::ToCallees, {}, {1}), "b1(c1(b1(d1)))");
  EXPECT_EQ(tree_of({"abcbd", "e"}, Direction::ToCallers, {}, {1}), "b1(c1(b1(a1)))");
}

TEST(CallTree, BeginsWithinAnInlineChain) {
  EXPECT_EQ(tree_of({"aib"}, Direction::ToCallees), "a1(h1(i1(b1)))");
  EXPECT_EQ(tree_of({"aib"}, Direction::ToCallees, {}, {8}), "i1(b1)");
  EXPECT_EQ(tree_of({"aib"}, Direction::ToCallers, {}, {7}), "h1(a1)");
}

TEST(CallTree, PruningKeepsTheTotals) {
  const std::vector<std::string> paths{"abc", "abc", "ad"};
  EXPECT_EQ(tree_of(paths, Direction::ToCallees, {.min_period = 2}), "a3(b2(c2))");
  EXPECT_EQ(tree_of(paths, Direction::ToCallees, {.max_children = 1}), "a3(b2(c2))");
}

}  // namespace
}  // namespace hotline::analysis
