#include "notes/notes.h"

#include <gtest/gtest.h>

namespace hotline::notes {
namespace {

Notes read_back(const ByteWriter& out) {
  Progress progress;
  perfdata::RecordIndex index;
  const InputFile file = InputFile::of_memory(out.bytes(), "notes");
  EXPECT_FALSE(index.add(file, {0, out.bytes().size()}, progress).stop);
  return read_notes(index.others);
}

TEST(Notes, ASeriesGoesOnAcrossNotes) {
  Series busy{.name = "render", .unit = "%", .device = "gpu", .role = SeriesRole::EngineBusy};
  Series of_process = busy;
  of_process.pid = 7;
  of_process.readings = {{0, 10, 1}};
  for (Time time = 0; time < 5000; ++time) busy.readings.push_back({time, time + 1, 50});
  ByteWriter out;
  write_measured(out, {{busy, of_process}, {{1, 2, "gpu", "frame"}}});
  busy.readings = {{5000, 5001, 75}};
  write_measured(out, {{busy}});

  const Measured measured = read_back(out).measured;
  ASSERT_EQ(measured.series.size(), 2U);
  EXPECT_EQ(measured.series[0].role, SeriesRole::EngineBusy);
  ASSERT_EQ(measured.series[0].readings.size(), 5001U);
  EXPECT_EQ(measured.series[0].readings.back().value, 75);
  EXPECT_EQ(measured.series[1].pid, 7);
  EXPECT_EQ(measured.spans.at(0).label, "frame");
}

TEST(Notes, SymbolsOfAnyNumberAndLengthFitTheirRecords) {
  std::vector<RecordedSymbol> symbols;
  symbols.reserve(300);
  for (uint64_t i = 0; i < 300; ++i) symbols.push_back({{i}, 1, std::string(i * 300, 'x')});
  ByteWriter out;
  write_symbols(out, {.path = std::string(4000, 'p')}, symbols);

  size_t count = 0;
  for (const Module& module : read_back(out).named_modules) count += module.recorded_symbols.size();
  EXPECT_EQ(count, symbols.size());
}

}  // namespace
}  // namespace hotline::notes
