// The order of a report's rows. It is total, and goes by names rather than ids. Names are ranked
// once, so that ordering the rows compares only integers.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "analysis/report/tables.h"

namespace hotline::analysis {

class RowOrder {
 public:
  // Borrows both.
  RowOrder(const Profile& profile, const ReportQuery& query);

  // Equal for two rows only if they have the same value for the key.
  uint64_t rank(Key key, const ReportRow& row) const;

  void sort(std::span<ReportRow> rows, const ReportTable& table) const;

 private:
  const Profile& profile_;
  const ReportQuery& query_;
  // By id, and only for the keys in use.
  std::vector<uint32_t> hosts_;
  std::vector<uint32_t> comms_;
  std::vector<uint32_t> modules_;
  std::vector<uint32_t> functions_;
  std::vector<uint32_t> files_;
  std::map<Key, std::vector<uint32_t>> places_;
};

}  // namespace hotline::analysis
