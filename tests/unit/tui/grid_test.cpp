#include <gmock/gmock.h>

#include "tui/browser.h"
#include "tui/screen/folding.h"

namespace hotline::tui {
namespace {

using testing::ElementsAre;

std::string drawn(std::string_view text, int width) {
  Grid grid(width, 1);
  Canvas(grid).put(0, 0, text);
  return grid.text(0);
}

TEST(Grid, NeverHoldsHalfOfAWideLetter) {
  EXPECT_EQ(drawn("a漢字", 4), "a漢");
  Grid grid(6, 1);
  Canvas(grid).put(0, 0, "漢字漢");
  Canvas(grid).put(1, 0, "ab");
  EXPECT_EQ(grid.text(0), " ab 漢");
}

TEST(Grid, HoldsOnlyPrintableLetters) {
  EXPECT_EQ(drawn("a\033[H\n\xc2\x9b", 20), R"(a\x1b[H\x0a\x9b)");
  EXPECT_EQ(drawn("a\x9b\xe2\x82", 20), "a\ufffd\ufffd\ufffd");
  EXPECT_EQ(drawn(std::string("a\xe2\x80") + '\xae' + "b", 20), "ab");  // Right-to-left override.
  EXPECT_EQ(drawn("e\u0301x", 2), "e\u0301x");
}

TEST(Letters, AreCutAndWrappedByCells) {
  EXPECT_EQ(cut_end("漢字漢字", 6), "漢字…");
  EXPECT_EQ(cut_start("漢字漢字", 6), "…漢字");
  EXPECT_THAT(wrap("one two threefourfive", 8), ElementsAre("one two", "threefou", "rfive"));
}

TEST(Folding, GivesUpNoMoreThanItMust) {
  constexpr std::string_view kName = "std::map<int, std::pair<long, char>>::find(int const&)";
  EXPECT_EQ(fold_name(kName, 54), kName);
  EXPECT_EQ(fold_name(kName, 53), "std::map<int, std::pair<long, …>>::find(int const&)");
  EXPECT_EQ(fold_name(kName, 50), "std::map<int, std::pair<…>>::find(int const&)");
  EXPECT_EQ(fold_name(kName, 44), "std::map<int, …>::find(int const&)");
  EXPECT_EQ(fold_name(kName, 33), "std::map<…>::find(int const&)");
  EXPECT_EQ(fold_name(kName, 28), "std::map<…>::find(…)");
  EXPECT_EQ(fold_name(kName, 19), "…map<…>::find(…)");
  EXPECT_EQ(fold_name(kName, 4), "fin…");
  EXPECT_EQ(fold_name("a<int>::operator<<(b<char, long>)", 26), "a<int>::operator<<(b<…>)");
  EXPECT_EQ(fold_name("<a::B<u8, u16> as c::D>::run", 25), "<a::B<…> as c::D>::run");
  for (int width = 0; width < 60; ++width) EXPECT_LE(width_of(fold_name(kName, width)), width);
}

// Four seconds, in which main calls work, and through it leaf. The GPU is read for the first three.
SnapshotPointer small_snapshot() {
  auto snapshot = std::make_shared<Snapshot>();
  Profile& profile = snapshot->profile;
  profile.events.add({.name = "cpu-clock", .unit = EventUnit::Nanoseconds, .has_stacks = true});
  profile.threads.add({1, 1, "app", "app"});
  profile.modules.add({.path = "/app", .name = "app", .kind = ModuleKind::Unmapped});
  Column<LocationId>& frames = profile.stacks.storage.emplace_back();
  for (const char* const name : {"leaf", "work", "main"}) {
    frames.push_back(profile.locations.add({.function = profile.functions.add({name})}));
  }
  for (const size_t leaf : {0, 1}) profile.stacks.rows.push_back(std::span(frames).subspan(leaf));
  constexpr Time kPeriod = kNanosPerSecond / 10;
  for (uint32_t row = 0; row < 40; ++row) {
    const uint32_t leaf = row < 30 ? 0 : 1;
    profile.samples.event.push_back({0});
    profile.samples.thread.push_back({0});
    profile.samples.time.push_back(profile.last_sample_time = row * kPeriod);
    profile.samples.cpu.push_back(0);
    profile.samples.period.push_back(kPeriod);
    profile.samples.location.push_back({leaf});
    profile.samples.stack.push_back({leaf});
  }
  profile.series.push_back({.device = "card",
                            .role = SeriesRole::EngineBusy,
                            .readings = {{0, 10 * kPeriod, 100},
                                         {10 * kPeriod, 20 * kPeriod, 0},
                                         {20 * kPeriod, 30 * kPeriod, 50}}});
  snapshot->events = analysis::event_sets(analysis::Selection(profile));
  return snapshot;
}

class SmallBrowser : public testing::Test {
 protected:
  static Settings settings() {
    return {.wording = {[](analysis::Key) { return "Name"; }, [](auto&&...) { return "app"; },
                        [](const Function& function) { return function.name; }}};
  }

  Grid after(std::u32string_view keys) {
    for (const char32_t key : keys) {
      settled();
      browser_.shell().handle({key});
    }
    return settled();
  }

  static std::vector<std::string> rows_of(const Grid& grid) {
    std::vector<std::string> rows(grid.height());
    for (int y = 0; y < grid.height(); ++y) rows[y] = grid.text(y);
    return rows;
  }

 private:
  Grid settled() {
    while (true) {
      Grid grid(55, 13);
      browser_.shell().draw(grid);
      if (browser_.shell().jobs().is_idle()) return grid;
      browser_.shell().jobs().await_any(std::chrono::milliseconds(10));
    }
  }

  Browser browser_{small_snapshot(), settings()};
};

TEST_F(SmallBrowser, ShowsLoadsAndCallersInPlace) {
  const Grid grid = after(U"\n");
  EXPECT_THAT(rows_of(grid),
              ElementsAre("cpu-clock  40 samples                               app",
                          "CPU  ███████████████████████████████████████   max 100%",
                          "GPU  ██████████          ▄▄▄▄▄▄▄▄▄▄··········  max 100%",
                          "     0s────────1s────────2s────────3s────────",
                          "   ↓Self   Total   Name, with callers", "  75.00%  75.00% ▾ leaf",
                          "  75.00%           ← work", "  75.00%           ← main",
                          "  25.00% 100.00% ▸ work", "   0.00% 100.00% ▸ main", "",
                          "Verdict: no flaws found.",
                          "Enter expand  a annotate  F flame  / filter      ? keys"));
  EXPECT_TRUE(grid.row(5)[54].style.is_reversed);
  EXPECT_EQ(grid.row(8)[4].style.ink, Ink::Hot);
  EXPECT_EQ(grid.row(9)[4].style.ink, Ink::Faint);
}

TEST_F(SmallBrowser, SelectedSecondsFilterTheFlameGraph) {
  const Grid grid = after(U"T2.5-3.5\nF");
  EXPECT_EQ(grid.text(0), "cpu-clock  10 of 40 samples › 2.5–3.5 s     flame graph");
  EXPECT_EQ(grid.text(7), "▏leaf");
  const auto is_box = [](const Cell& cell) { return cell.style.is_reversed; };
  EXPECT_EQ(std::ranges::count_if(grid.row(6), is_box), 55);
  EXPECT_EQ(std::ranges::count_if(grid.row(7), is_box), 28);
  EXPECT_EQ(std::ranges::count_if(grid.row(3), is_box), 10);
}

}  // namespace
}  // namespace hotline::tui
