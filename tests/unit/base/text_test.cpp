#include <gtest/gtest.h>

#include <cmath>

#include "base/error.h"
#include "base/json_writer.h"
#include "base/printable.h"
#include "base/words.h"

namespace hotline {
namespace {

TEST(TextBuffer, PadsNumbersAndNeverClipsThem) {
  TextBuffer text;
  text.hex(0xabc, 5);
  text.decimal(-42, 2);
  text.decimal(7, 3, '0');
  text.fixed(1.5, 2, 6);
  EXPECT_EQ(text.view(), "  abc-42007  1.50");
}

TEST(TextBuffer, RoundsAsPrintfDoes) {
  for (int step = -50; step < 20'000; ++step) {
    const double value = step % 2 == 0 ? step / 2000.0 : step * 9876.54321 * step * step;
    for (int decimals = 0; decimals < 8; ++decimals) {
      TextBuffer text;
      text.fixed(value, decimals, 9);
      ASSERT_EQ(text.view(), fmt::format("{:9.{}f}", value, decimals));
    }
  }
}

TEST(Printable, EscapesControlCharactersAndKeepsOtherText) {
  EXPECT_EQ(printable("a\033[2J\n\xc2\x9b \xc2\xb5s"), "a\\x1b[2J\\x0a\\x9b \xc2\xb5s");
}

TEST(Csv, QuotesAndDefusesFormulas) {
  TextBuffer text;
  put_csv_text(text, "=f(\"a\",b)");
  EXPECT_EQ(text.view(), R"x("'=f(""a"",b)")x");
}

TEST(JsonWriter, StaysValidAndCannotEndAScriptElement) {
  TextBuffer text;
  JsonWriter json(text);
  json.begin_object();
  json.field("name", "v<int></script>\"\xff");
  json.field("nan", std::nan(""));
  json.field("unknown", std::optional<int>());
  json.field("yes", true);
  json.end_object();
  EXPECT_EQ(text.view(),
            R"({"name":"v<int>\u003c/script>\"\ufffd","nan":null,"unknown":null,"yes":true})");
}

TEST(Words, ParsesCpuLists) {
  EXPECT_EQ(parse_cpu_list("4, 0-2,1\n"), (std::vector<uint32_t>{0, 1, 2, 4}));
  EXPECT_THROW(parse_cpu_list("3-1"), UsageError);
}

TEST(Words, SuggestsOnlyNearNames) {
  const std::string_view names[] = {"cycles", "instructions"};
  EXPECT_EQ(suggest_nearest("cycels", names), "; did you mean 'cycles'?");
  EXPECT_EQ(suggest_nearest("branches", names), "");
}

}  // namespace
}  // namespace hotline
