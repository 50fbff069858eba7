// Grows an island and draws its map: a program to profile. It works in three phases.
//   1. raise_land   all threads   fractal noise
//   2. erode        one thread    raindrops that carry soil downhill
//   3. cast_shadows all threads   rays towards the sun

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <string_view>
#include <thread>
#include <vector>

// Keeps a function a frame of its own, so that it has a row in the simplest report.
#define FRAME [[gnu::noinline]]

namespace island {

constexpr int kSize = 3072;
constexpr int kThreads = 4;
constexpr float kSeaLevel = 0.2F;

struct Grid {
  std::vector<float> cells = std::vector<float>(kSize * kSize);
  float& at(int x, int y) { return cells[y * kSize + x]; }
  float at(int x, int y) const { return cells[y * kSize + x]; }
};

template <typename Job>
void for_each_row(Job job) {
  std::atomic<int> next_row = 0;
  std::array<std::jthread, kThreads> workers;
  for (std::jthread& worker : workers) {
    worker = std::jthread([&] {
      for (int y = next_row++; y < kSize; y = next_row++) job(y);
    });
  }
}

// Between 0 and 1, and always the same for one point.
float random_at(uint32_t x, uint32_t y) {
  uint32_t bits = x * 0x9E3779B1 + y * 0x85EBCA77;
  bits = (bits ^ bits >> 15) * 0x2C1B3C6D;
  return static_cast<float>((bits ^ bits >> 13) & 0xFFFF) / 0xFFFF;
}

FRAME float smooth_noise(float x, float y) {
  const int left = static_cast<int>(x);
  const int top = static_cast<int>(y);
  auto ease = [](float t) { return t * t * (3 - 2 * t); };
  auto across = [&](int row) {
    return std::lerp(random_at(left, row), random_at(left + 1, row), ease(x - left));
  };
  return std::lerp(across(top), across(top + 1), ease(y - top));
}

FRAME float fractal_noise(float x, float y) {
  float sum = 0;
  for (int scale = 2; scale <= 4096; scale *= 2) sum += smooth_noise(x * scale, y * scale) / scale;
  return sum;
}

FRAME void raise_land(Grid& height, int y) {
  for (int x = 0; x < kSize; ++x) {
    const float east = 2.0F * x / kSize - 1;
    const float south = 2.0F * y / kSize - 1;
    height.at(x, y) = fractal_noise(east + 3, south + 5) - 0.6F * (east * east + south * south);
  }
}

struct Point {
  int x;
  int y;
  bool operator==(const Point&) const = default;
  bool is_inner() const { return std::min(x, y) > 0 && std::max(x, y) < kSize - 1; }
};

FRAME Point lowest_neighbour(const Grid& height, Point centre) {
  Point lowest = centre;
  for (int y = centre.y - 1; y <= centre.y + 1; ++y) {
    for (int x = centre.x - 1; x <= centre.x + 1; ++x)
      if (height.at(x, y) < height.at(lowest.x, lowest.y)) lowest = {x, y};
  }
  return lowest;
}

FRAME void follow_raindrop(Grid& height, Point drop) {
  for (int step = 0; step < 64 && drop.is_inner(); ++step) {
    const Point next = lowest_neighbour(height, drop);
    if (next == drop) return;
    const float soil = (height.at(drop.x, drop.y) - height.at(next.x, next.y)) / 8;
    height.at(drop.x, drop.y) -= soil;
    height.at(next.x, next.y) += soil;
    drop = next;
  }
}

FRAME void erode(Grid& height) {
  auto place = [](int drop, int axis) { return static_cast<int>(random_at(drop, axis) * kSize); };
  for (int drop = 0; drop < 400'000; ++drop)
    follow_raindrop(height, {place(drop, 0), place(drop, 1)});
}

FRAME bool sees_the_sun(const Grid& height, int x, int y) {
  for (int step = 1; step <= x; ++step) {
    const float ray = height.at(x, y) + 1.6F * step / kSize;
    if (ray > 1) break;
    if (height.at(x - step, y) > ray) return false;
  }
  return true;
}

FRAME void cast_shadows(const Grid& height, Grid& light, int y) {
  for (int x = 0; x < kSize; ++x) light.at(x, y) = sees_the_sun(height, x, y) ? 1 : 0;
}

FRAME void draw_map(const Grid& height, const Grid& light) {
  for (int y = kSize / 32; y < kSize; y += kSize / 16) {
    for (int x = 0; x < kSize; x += kSize / 64) {
      const std::string_view slopes = light.at(x, y) > 0 ? ".:-^" : "+*%#";
      const float above_sea = height.at(x, y) - kSeaLevel;
      std::putchar(above_sea < 0 ? ' ' : slopes[std::min(3, static_cast<int>(above_sea * 8))]);
    }
    std::putchar('\n');
  }
}

}  // namespace island

int main() {
  using namespace island;
  Grid height;
  Grid light;
  for_each_row([&](int y) { raise_land(height, y); });
  erode(height);
  for_each_row([&](int y) { cast_shadows(height, light, y); });
  draw_map(height, light);
}
