#include "html/encoding.h"

#include <utility>

namespace hotline::html {
namespace {

void put_number(std::string& out, uint64_t number) {
  for (; number > 127; number >>= 7) out.push_back(static_cast<char>(number | 128));
  out.push_back(static_cast<char>(number));
}

// `difference` is a signed number in two's complement.
void put_difference(std::string& out, uint64_t difference) {
  put_number(out, (difference << 1) ^ (0 - (difference >> 63)));
}

class CellEncoder {
 public:
  void add_group(size_t bucket, std::span<const analysis::Cell> cells) {
    ++group_count_;
    put_number(groups_, bucket - std::exchange(last_bucket_, bucket));
    put_number(groups_, cells[0].track);
    put_number(groups_, cells.size());

    const analysis::Weight middle = cells[cells.size() / 2].weight;
    const uint64_t usual = middle.samples > 0 ? middle.period / middle.samples : usual_period_;
    put_difference(periods_, usual - std::exchange(usual_period_, usual));
    uint32_t last_key = 0;
    for (const analysis::Cell& cell : cells) {
      put_number(keys_, cell.key - std::exchange(last_key, cell.key));
      put_number(samples_, cell.weight.samples);
      put_difference(periods_, cell.weight.period - cell.weight.samples * usual);
    }
  }

  std::string finish(Time step) const {
    std::string out;
    put_number(out, step);
    put_number(out, group_count_);
    out.reserve(out.size() + groups_.size() + keys_.size() + samples_.size() + periods_.size());
    out.append(groups_).append(keys_).append(samples_).append(periods_);
    return out;
  }

 private:
  size_t group_count_ = 0;
  size_t last_bucket_ = 0;
  uint64_t usual_period_ = 0;
  std::string groups_;
  std::string keys_;
  std::string samples_;
  std::string periods_;
};

}  // namespace

uint32_t FunctionNumbers::of(FunctionId function) {
  if (!function.valid()) return kRareCalls;
  uint32_t& number = number_of_[function];
  if (number == 0) {
    number = static_cast<uint32_t>(functions_.size());
    functions_.push_back(function);
  }
  return number;
}

std::string encode_tree(std::span<const analysis::PathNode> nodes, FunctionNumbers& numbers) {
  std::string out;
  put_number(out, nodes.size());
  for (size_t at = 1; at < nodes.size(); ++at) put_number(out, numbers.of(nodes[at].function));
  for (size_t at = 1; at < nodes.size(); ++at) {
    put_number(out, nodes[at - 1].depth + 1 - nodes[at].depth);
  }
  return out;
}

std::string encode_cells(const analysis::CellTable& table) {
  CellEncoder encoder;
  const analysis::Cell* const cells = table.cells.data();
  for (size_t bucket = 0; bucket < table.bucket_count(); ++bucket) {
    const size_t bucket_end = table.starts[bucket + 1];
    for (size_t begin = table.starts[bucket], end = begin; begin < bucket_end; begin = end) {
      while (end < bucket_end && cells[end].track == cells[begin].track) ++end;
      encoder.add_group(bucket, {cells + begin, cells + end});
    }
  }
  return encoder.finish(table.step);
}

}  // namespace hotline::html
