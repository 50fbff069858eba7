// A depth-first search numbers the blocks. An edge to an ancestor closes a loop, whose body is
// those descendants of its head that can reach the edge without passing the head.
#include "disasm/loops.h"

#include <algorithm>
#include <utility>

namespace hotline::disasm {
namespace {

constexpr uint32_t kUnvisited = UINT32_MAX;

struct Block {
  std::optional<Stretch> instructions;  // Empty for the block that stands for all jump tables.
  std::vector<uint32_t> successors;
  std::vector<uint32_t> predecessors;
  uint32_t number = kUnvisited;  // In the order of the search.
  uint32_t last_descendant = 0;  // Its number.
  uint32_t depth = 0;            // How many loops hold it.
  uint32_t latest_head = kUnvisited;

  bool is_ancestor_of(const Block& other) const {
    return number <= other.number && other.number <= last_descendant;
  }
};

class FlowGraph {
 public:
  explicit FlowGraph(Code code) : code_(code) {
    split();
    connect();
    search();
  }

  std::vector<Loop> loops() {
    std::vector<Loop> found;
    for (const uint32_t head : order_) {
      if (blocks_[head].depth == kDeepestLoop || !blocks_[head].instructions) continue;
      std::vector<uint32_t> body = body_of(head);
      if (!body.empty()) found.push_back(make_loop(head, std::move(body)));
    }
    return found;
  }

 private:
  std::optional<uint32_t> jump_target(const Instruction& instruction) const {
    if (!instruction.is_jump() || !instruction.target) return std::nullopt;
    return index_at(code_, *instruction.target);
  }

  void split() {
    std::vector<bool> begins_block(code_.size() + 1);
    begins_block[0] = true;
    for (size_t i = 0; i < code_.size(); ++i) {
      if (code_[i].flow != Flow::Next && code_[i].flow != Flow::Call) begins_block[i + 1] = true;
      if (const auto target = jump_target(code_[i])) begins_block[*target] = true;
    }
    block_of_.reserve(code_.size());
    for (uint32_t i = 0; i < code_.size(); ++i) {
      if (begins_block[i]) blocks_.push_back({Stretch{i, i}});
      blocks_.back().instructions->last = i;
      block_of_.push_back(static_cast<uint32_t>(blocks_.size() - 1));
    }
  }

  void add_edge(uint32_t from, uint32_t to) {
    blocks_[from].successors.push_back(to);
    blocks_[to].predecessors.push_back(from);
  }

  // An indirect jump may lead to any block that nothing else leads to, as a switch does.
  void connect() {
    const auto tables = static_cast<uint32_t>(blocks_.size());
    blocks_.emplace_back();
    for (uint32_t block = 0; block < tables; ++block) {
      const Instruction& last = code_[blocks_[block].instructions->last];
      if ((last.runs_on() || last.flow == Flow::Call) && block + 1 < tables) {
        add_edge(block, block + 1);
      }
      if (const auto target = jump_target(last)) add_edge(block, block_of_[*target]);
      if (last.flow == Flow::Jump && !last.target) add_edge(block, tables);
    }
    for (uint32_t block = 1; block < tables; ++block) {
      const Stretch& stretch = *blocks_[block].instructions;
      const bool is_padding =
          std::ranges::all_of(code_.subspan(stretch.first, stretch.size()), &Instruction::is_nop);
      if (blocks_[block].predecessors.empty() && !is_padding) add_edge(tables, block);
    }
  }

  void search() {
    std::vector<std::pair<uint32_t, size_t>> stack;  // A block, and its next successor.
    const auto visit = [&](uint32_t block) {
      if (blocks_[block].number != kUnvisited) return;
      blocks_[block].number = static_cast<uint32_t>(order_.size());
      order_.push_back(block);
      stack.emplace_back(block, 0);
    };
    // Later roots are code that is entered from outside, such as the blocks of a `.cold` part.
    for (uint32_t root = 0; root < blocks_.size(); ++root) {
      for (visit(root); !stack.empty();) {
        Block& block = blocks_[stack.back().first];
        if (const size_t next = stack.back().second++; next < block.successors.size()) {
          visit(block.successors[next]);
        } else {
          block.last_descendant = static_cast<uint32_t>(order_.size() - 1);
          stack.pop_back();
        }
      }
    }
  }

  // Empty if no loop begins at `head`.
  std::vector<uint32_t> body_of(uint32_t head) {
    std::vector<uint32_t> body;
    const auto add_predecessors = [&](uint32_t block) {
      for (const uint32_t from : blocks_[block].predecessors) {
        if (!blocks_[head].is_ancestor_of(blocks_[from])) continue;
        if (std::exchange(blocks_[from].latest_head, head) != head) body.push_back(from);
      }
    };
    add_predecessors(head);
    // The body grows as it is walked.
    for (size_t walked = 0; walked < body.size();) add_predecessors(body[walked++]);
    return body;
  }

  Loop make_loop(uint32_t head, std::vector<uint32_t> body) {
    Loop loop{.head = blocks_[head].instructions->first, .depth = blocks_[head].depth + 1};
    std::ranges::sort(body);
    for (const uint32_t index : body) {
      Block& block = blocks_[index];
      block.depth = loop.depth;
      if (!block.instructions) continue;
      if (!loop.body.empty() && loop.body.back().last + 1 == block.instructions->first) {
        loop.body.back().last = block.instructions->last;
      } else {
        loop.body.push_back(*block.instructions);
      }
    }
    return loop;
  }

  Code code_;
  std::vector<Block> blocks_;
  std::vector<uint32_t> block_of_;  // By instruction.
  std::vector<uint32_t> order_;     // Blocks by number.
};

}  // namespace

const Stretch* Loop::stretch_at(uint32_t index) const {
  const auto found = std::ranges::lower_bound(body, index, {}, &Stretch::last);
  return found != body.end() && found->contains(index) ? &*found : nullptr;
}

std::vector<Loop> find_loops(Code code) {
  return code.empty() ? std::vector<Loop>() : FlowGraph(code).loops();
}

}  // namespace hotline::disasm
