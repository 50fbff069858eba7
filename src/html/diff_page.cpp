// web/src/diff/schema.ts describes what is written here.
#include "html/diff_page.h"

#include <array>
#include <cmath>

#include "base/json_arrays.h"
#include "html/encoding.h"
#include "html/parts.h"

namespace hotline::html {
namespace {

using analysis::Change;
using analysis::NodeChange;

constexpr size_t kMostRows = 500;

void write_change(const Change& change, JsonWriter& json) {
  json.begin_array();
  for (const double figure : {change.before, change.after, change.margin})
    json.value(std::llround(figure));
  json.value(change.is_significant() ? 1 : 0);
  json.end_array();
}

void write_changed_rows(const DiffPageContent& content, JsonWriter& json) {
  size_t shown = 0;
  size_t others = 0;
  json.key("rows").begin_array();
  for (const analysis::RowChange& row : content.comparison.rows) {
    if (row.self.before + row.self.after == 0) continue;
    if (shown == kMostRows) {
      ++others;
      continue;
    }
    ++shown;
    json.begin_object();
    json.field("name", content.name_of(row.label));
    json.field("module", row.label.module);
    write_change(row.self, json.key("self"));
    json.end_object();
  }
  json.end_array();
  json.field("otherRows", others);
}

}  // namespace

void write_diff_page(const DiffPageContent& content, TextBuffer& out) {
  const analysis::Comparison& comparison = content.comparison;
  const analysis::Matching& matching = comparison.matching;
  std::vector<analysis::PathNode> nodes{{FunctionId::none(), 0}};
  for (const NodeChange& node : comparison.tree | std::views::drop(1)) {
    nodes.push_back({{node.function}, nodes[node.parent].depth + 1});
  }
  FunctionNumbers numbers(matching.functions.size());
  const std::string tree = encode_tree(nodes, numbers);

  TextBuffer text;
  JsonWriter json(text);
  json.begin_object();
  json.field("title", content.title);
  json.field("event", content.event.name);
  json.field("isTime", content.event.unit == EventUnit::Nanoseconds);
  write_values(json, "notes", content.notes);
  write_changed_rows(content, json);
  write_objects(json, "functions", numbers.functions(), [&](FunctionId id) {
    json.field("name", id.valid() ? matching.functions[id.value].name : "All");
    json.field("module",
               id.valid() ? matching.modules[matching.functions[id.value].module].name : "");
  });
  write_change(comparison.whole, json.key("whole"));
  for (const auto& [name, cost] :
       {std::pair("total", &NodeChange::total), {"self", &NodeChange::self}}) {
    json.key(name).begin_array();
    for (const NodeChange& node : comparison.tree) write_change(node.*cost, json);
    json.end_array();
  }
  json.end_object();
  write_document(content.title, std::array{pack("diff", text.view()), pack("diff-tree", tree)},
                 out);
}

}  // namespace hotline::html
