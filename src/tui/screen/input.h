// One thing that the user did.
#pragma once

#include <cstdint>

namespace hotline::tui {

// A key that types a letter is that letter's code point. These are the others.
namespace keys {
constexpr char32_t kTab = '\t';
constexpr char32_t kEnter = '\n';
constexpr char32_t kEscape = 27;
constexpr char32_t kClearLine = 'U' - '@';
constexpr char32_t kBackspace = 127;
constexpr char32_t kUp = 0x110000;
constexpr char32_t kDown = kUp + 1;
constexpr char32_t kLeft = kUp + 2;
constexpr char32_t kRight = kUp + 3;
constexpr char32_t kShiftLeft = kUp + 4;
constexpr char32_t kShiftRight = kUp + 5;
constexpr char32_t kPageUp = kUp + 6;
constexpr char32_t kPageDown = kUp + 7;
constexpr char32_t kHome = kUp + 8;
constexpr char32_t kEnd = kUp + 9;
constexpr char32_t kBackTab = kUp + 10;
constexpr char32_t kF1 = kUp + 11;
constexpr char32_t kWheelUp = kUp + 12;
constexpr char32_t kWheelDown = kUp + 13;
constexpr char32_t kPress = kUp + 14;
constexpr char32_t kRelease = kUp + 15;
}  // namespace keys

struct Input {
  char32_t key = 0;
  int x = 0;  // Of the mouse.
  int y = 0;

  bool is_letter() const { return key >= ' ' && key != keys::kBackspace && key < keys::kUp; }
};

}  // namespace hotline::tui
