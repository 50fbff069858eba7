// The rows of a ranking with the call paths of those that are open, as a list of lines. What is
// open is kept by identity, so it stays open when the rows are worked out anew.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tui/views/questions.h"

namespace hotline::tui {

struct Line {
  enum class Kind : uint8_t {
    Row,
    Branch,  // One of several callers or callees.
    Link,    // The only one: it is shown along with the line above.
    Rest,    // All those that are too small to list.
  };

  Kind kind = Kind::Row;
  bool is_open = false;
  bool can_open = false;
  uint32_t row = 0;
  uint32_t parent = 0;  // The line that shows it when open, or else its own.
  uint32_t node = 0;    // For Rest, the node whose children it sums up.
  const Tree* tree = nullptr;
  analysis::Identity identity = 0;
  std::string guides;
};

class Outline {
 public:
  struct OpenRow {
    std::shared_ptr<const Tree> tree;  // Null until it is known; may be of an earlier ranking.
    std::optional<uint32_t> row;       // Nothing while it is not listed.
    bool follows_heaviest = false;
    absl::flat_hash_set<analysis::Identity> toggled;
  };

  // Lists the given rows, but for the parts of a closed sum.
  void build(const RankedRows& ranking, const std::vector<uint32_t>& rows);
  const std::vector<Line>& lines() const { return lines_; }
  std::map<analysis::Identity, OpenRow>& open_rows() { return open_; }

  // These take effect with the next build().
  void toggle(size_t line);
  void open_heaviest(analysis::Identity row);

  // The last of the lines that this one shows.
  size_t last_below(size_t line) const;

 private:
  OpenRow& open_row_of(size_t line);
  void add_below(const OpenRow& open, uint32_t node, const std::string& guides, bool is_heaviest);

  std::vector<Line> lines_;
  std::map<analysis::Identity, OpenRow> open_;
};

}  // namespace hotline::tui
