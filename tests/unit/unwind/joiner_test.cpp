#include "unwind/joiner.h"

#include <gmock/gmock.h>

namespace hotline::unwind {
namespace {

using testing::ElementsAre;

constexpr Frame kLeaf{{0x10}, 100, false};
constexpr Frame kInner{{0x20}, 200, true};
constexpr Frame kOuter{{0x30}, 300, true};
constexpr Frame kOtherOuter{{0x40}, 300, true};

TEST(Joiner, GivesTheCallersOfTheSameFrameInTheSameThread) {
  Joiner joiner;
  joiner.remember(7, std::array{kLeaf, kInner, kOuter}, 50);
  EXPECT_THAT(joiner.callers_of(7, kInner, 50).value(), ElementsAre(kOuter));
  EXPECT_FALSE(joiner.callers_of(8, kInner, 0));
  EXPECT_FALSE(joiner.callers_of(7, {kInner.address, 208, true}, 0));
  EXPECT_FALSE(joiner.callers_of(7, kInner, 51));
}

TEST(Joiner, RefusesWhereRecentStacksDisagree) {
  Joiner joiner;
  joiner.remember(7, std::array{kInner, kOuter}, 50);
  joiner.remember(7, std::array{kInner, kOtherOuter}, 60);
  EXPECT_FALSE(joiner.callers_of(7, kInner, 50));
  EXPECT_THAT(joiner.callers_of(7, kInner, 55).value(), ElementsAre(kOtherOuter));
}

}  // namespace
}  // namespace hotline::unwind
