#include "html/page.h"

#include <algorithm>
#include <array>

#include "base/parallel.h"
#include "html/detail.h"
#include "html/encoding.h"
#include "html/listings_json.h"
#include "html/parts.h"
#include "html/run_json.h"

namespace hotline::html {
namespace {

using analysis::CellTable;
using analysis::Direction;
using analysis::SamplePaths;

constexpr std::array kDirections = {Direction::ToCallees, Direction::ToCallers};

size_t size_of(std::span<const Part> parts) {
  size_t size = 0;
  for (const Part& part : parts) size += part.encoded.size();
  return size;
}

// The parts that depend on the size of the trees, and not on the time step.
struct Trees {
  size_t most_nodes = 0;
  std::array<SamplePaths, 2> paths;
  std::vector<Part> parts;
};

Trees make_trees(const PageContent& content, size_t most_nodes) {
  Trees trees{most_nodes};
  parallel_for(kDirections.size(), [&](size_t at) {
    trees.paths[at] =
        analysis::sample_paths(content.tracks, kDirections[at], content.view, most_nodes);
  });
  FunctionNumbers numbers(content.profile.functions.size());
  const std::string down = encode_tree(trees.paths[0].nodes, numbers);
  const std::string up = encode_tree(trees.paths[1].nodes, numbers);
  const bool is_folded = trees.paths[0].has_stand_ins;
  trees.parts.resize(3);
  parallel_for(trees.parts.size(), [&](size_t at) {
    trees.parts[at] = at == 0   ? pack("run", run_json(content, is_folded, numbers).view())
                      : at == 1 ? pack("down-tree", down)
                                : pack("up-tree", up);
  });
  return trees;
}

struct CellParts {
  std::vector<Part> parts;
  size_t most_cells = 0;  // In one table.
};

CellParts make_cells(const PageContent& content, const Trees& trees,
                     std::span<const uint32_t> instruction_of_row, const Detail& detail) {
  const analysis::Tracks& tracks = content.tracks;
  const std::array<std::pair<const char*, std::function<CellTable()>>, 5> tables = {{
      {"down-cells", [&] { return tracks.tally(trees.paths[0].node_of_row, detail.step); }},
      {"up-cells", [&] { return tracks.tally(trees.paths[1].node_of_row, detail.step); }},
      {"code-cells", [&] { return tracks.tally(instruction_of_row, detail.step); }},
      {"load-cells", [&] { return tracks.tally_load(detail.load_step); }},
      {"idle-cells",
       [&] {
         return tally_idle_time(content.profile, content.timeline, content.idle, detail.step);
       }},
  }};
  std::vector<Part> parts(tables.size());
  std::array<size_t, tables.size()> sizes{};
  parallel_for(tables.size(), [&](size_t at) {
    const CellTable table = tables[at].second();
    sizes[at] = table.cells.size();
    parts[at] = pack(tables[at].first, encode_cells(table));
  });
  return {std::move(parts), std::ranges::max(sizes)};
}

}  // namespace

void write_page(const PageContent& content, TextBuffer& out, Progress& progress) {
  progress.stage("packing the code");
  std::vector<Part> parts;
  parts.push_back(pack("listings", listings_json(content.listings).view()));
  const Column<uint32_t> instruction_of_row = content.listings.keys_of_rows();

  Trees trees;
  CellParts cells;
  for (std::optional<Detail> detail = finest_detail(content.tracks, content.timeline); detail;) {
    if (trees.most_nodes != detail->most_nodes) {
      progress.stage("building the call trees");
      trees = make_trees(content, detail->most_nodes);
    }
    progress.stage("summing by time");
    cells = make_cells(content, trees, instruction_of_row, *detail);
    const size_t bytes = size_of(parts) + size_of(trees.parts) + size_of(cells.parts);
    detail = coarser_detail(*detail, {content.profile.samples.size(), bytes, cells.most_cells},
                            content.timeline);
  }
  progress.stage("writing the page");
  std::ranges::move(trees.parts, std::back_inserter(parts));
  std::ranges::move(cells.parts, std::back_inserter(parts));
  write_document(page_title(content), parts, out);
}

}  // namespace hotline::html
