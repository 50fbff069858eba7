// What opens a line of stat's output in each format: the time, the aggregate and its CPU count.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "analysis/counts/count_table.h"
#include "base/text_buffer.h"
#include "text/stat/stat_style.h"

namespace hotline::text {

class LineStart {
 public:
  LineStart(const analysis::CountTable& counts, StatStyle style);

  // Each of these ends in the format's separator, unless it is empty. One of the first two opens
  // every line; in JSON it holds the brace.
  std::string at_time(uint64_t nanos) const;
  std::string of_totals(bool after_intervals) const;
  std::string of_row(const analysis::CountRow& row) const;

  // The names of those columns, for people and for CSV.
  std::string heading(bool with_time) const;

 private:
  const analysis::CountTable& counts_;
  StatStyle style_;
  size_t label_width_;
};

// "KEY" : "TEXT"
void put_json_pair(TextBuffer& out, std::string_view key, std::string_view text);

}  // namespace hotline::text
