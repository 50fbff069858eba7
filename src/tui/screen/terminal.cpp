#include "tui/screen/terminal.h"

#include <langinfo.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <cstdlib>

#include "base/error.h"

#define NCURSES_NOMACROS
#define NCURSES_WIDECHAR 1
#include <curses.h>
#include <term.h>

namespace hotline::tui {
namespace {

// Long enough for the rest of an escape sequence to arrive, and too short to notice.
constexpr int kEscapeMilliseconds = 15;

// By Ink: among 256 colours, and among 8. Text uses the user's own palette, which suits their
// background.
struct Color {
  short of_many;
  short of_few;
};
constexpr auto kColors = std::to_array<Color>({{-1, -1},
                                               {244, -1},
                                               {COLOR_CYAN, COLOR_CYAN},
                                               {COLOR_YELLOW, COLOR_YELLOW},
                                               {COLOR_GREEN, COLOR_GREEN},
                                               {COLOR_RED, COLOR_RED},
                                               {COLOR_MAGENTA, COLOR_MAGENTA},
                                               {110, COLOR_CYAN},
                                               {209, COLOR_RED},
                                               {215, COLOR_YELLOW},
                                               {221, COLOR_RED},
                                               {180, COLOR_YELLOW}});

bool begin_colors() {
  const char* const refusal = std::getenv("NO_COLOR");
  if ((refusal != nullptr && *refusal != 0) || !has_colors()) return false;
  if (start_color() == ERR || use_default_colors() == ERR) return false;
  for (size_t ink = 1; ink < kColors.size(); ++ink) {
    const short color = COLORS >= 256 ? kColors[ink].of_many : kColors[ink].of_few;
    const bool is_box = ink >= static_cast<size_t>(Ink::Kernel);
    init_pair(static_cast<short>(ink), color, is_box ? COLOR_BLACK : -1);
  }
  return true;
}

attr_t attributes_of(Style style, bool has_color) {
  const bool is_dim = style.ink == Ink::Faint && (!has_color || COLORS < 256);
  const bool is_bold = style.is_bold || (style.ink == Ink::Hot && !has_color);
  return (is_bold ? A_BOLD : 0) | (is_dim ? A_DIM : 0) | (style.is_reversed ? A_REVERSE : 0) |
         (style.is_underlined ? A_UNDERLINE : 0);
}

std::string capability(const char* name) {
  const char* const text = tigetstr(name);
  std::string plain = text == nullptr || text == reinterpret_cast<char*>(-1) ? "" : text;
  return plain.substr(0, plain.find("$<"));  // A delay, for tputs() to make.
}

std::string farewell() {
  const std::string mouse_off = has_mouse() ? "\033[?1006l\033[?1000l" : "";
  return mouse_off + capability("sgr0") + capability("cnorm") + capability("rmkx") + "\r\n" +
         capability("rmcup");
}

// Events that arrive together, as a tap's press and release do, come as one key, newest first.
void read_mouse(std::vector<Input>& newest_first) {
  constexpr auto kButtons =
      std::to_array<std::pair<mmask_t, char32_t>>({{BUTTON4_PRESSED, keys::kWheelUp},
                                                   {BUTTON5_PRESSED, keys::kWheelDown},
                                                   {BUTTON1_PRESSED, keys::kPress},
                                                   {BUTTON1_RELEASED, keys::kRelease}});
  for (MEVENT event{}; getmouse(&event) == OK;) {
    for (const auto& [mask, key] : kButtons) {
      if ((event.bstate & mask) != 0) newest_first.push_back({key, event.x, event.y});
    }
  }
}

std::optional<Input> named_key(wint_t code) {
  constexpr auto kKeys = std::to_array<std::pair<wint_t, char32_t>>({
      {KEY_UP, keys::kUp},
      {KEY_DOWN, keys::kDown},
      {KEY_LEFT, keys::kLeft},
      {KEY_RIGHT, keys::kRight},
      {KEY_SLEFT, keys::kShiftLeft},
      {KEY_SRIGHT, keys::kShiftRight},
      {KEY_PPAGE, keys::kPageUp},
      {KEY_NPAGE, keys::kPageDown},
      {KEY_HOME, keys::kHome},
      {KEY_END, keys::kEnd},
      {KEY_BTAB, keys::kBackTab},
      {KEY_F(1), keys::kF1},
      {KEY_ENTER, keys::kEnter},
      {KEY_BACKSPACE, keys::kBackspace},
  });
  const auto found = std::ranges::find(kKeys, code, [](const auto& entry) { return entry.first; });
  return found == kKeys.end() ? std::nullopt : std::optional(Input{found->second});
}

}  // namespace

std::string Terminal::problem() {
  if (::isatty(STDIN_FILENO) == 0 || ::isatty(STDOUT_FILENO) == 0) {
    return "standard input and output must be a terminal";
  }
  int status = 0;
  if (setupterm(nullptr, STDOUT_FILENO, &status) != OK) return "TERM names no known terminal";
  const bool can_move = !capability("cup").empty();
  del_curterm(cur_term);
  return can_move ? "" : "this terminal cannot move its cursor";
}

Terminal::Terminal() {
  std::setlocale(LC_CTYPE, "");
  is_ascii_ = std::string_view(::nl_langinfo(CODESET)) != "UTF-8";
  use_tioctl(true);  // The window's own size counts, not a stale LINES or COLUMNS.
  screen_ = newterm(nullptr, stdout, stdin);
  if (screen_ == nullptr) fail("cannot use this terminal; try --stdio");
  mousemask(BUTTON1_PRESSED | BUTTON1_RELEASED | BUTTON4_PRESSED | BUTTON5_PRESSED, nullptr);
  mouseinterval(0);
  farewell_ = farewell();
  Signals::set_farewell(farewell_);
  cbreak();
  noecho();
  curs_set(0);
  keypad(stdscr, true);
  nodelay(stdscr, true);
  typeahead(-1);
  if (std::getenv("ESCDELAY") == nullptr) set_escdelay(kEscapeMilliseconds);
  has_color_ = begin_colors();
}

Terminal::~Terminal() {
  endwin();
  delscreen(screen_);
}

Grid Terminal::blank_grid() { return {getmaxx(stdscr), getmaxy(stdscr)}; }

void Terminal::show(const Grid& grid) const {
  std::vector<cchar_t> line;
  for (int y = 0; y < grid.height(); ++y) {
    line.clear();
    for (const auto& [letter, style] : grid.row(y)) {
      if (letter.width == 0 && !is_ascii_) continue;
      std::array<wchar_t, 3> codes = {static_cast<wchar_t>(letter.code),
                                      static_cast<wchar_t>(letter.accent)};
      if (is_ascii_) codes = {ascii_form(letter.code)};
      setcchar(&line.emplace_back(), codes.data(), attributes_of(style, has_color_),
               static_cast<short>(has_color_ ? style.ink : Ink::Plain), nullptr);
    }
    mvwadd_wchnstr(stdscr, y, 0, line.data(), static_cast<int>(line.size()));
  }
  wrefresh(stdscr);
}

std::optional<Input> Terminal::read() {
  constexpr wint_t kRedraw = 'L' - '@';
  wint_t code = 0;
  for (int kind = 0; mouse_.empty() && (kind = wget_wch(stdscr, &code)) != ERR;) {
    if (kind == KEY_CODE_YES) {
      if (code == KEY_MOUSE) read_mouse(mouse_);
      if (const std::optional<Input> input = named_key(code)) return input;
    } else if (code == kRedraw) {
      wrefresh(curscr);
    } else {
      return Input{code == '\b' ? keys::kBackspace : code == '\r' ? keys::kEnter : code};
    }
  }
  if (mouse_.empty()) return std::nullopt;
  const Input oldest = mouse_.back();
  mouse_.pop_back();
  return oldest;
}

bool Terminal::wait(int other) {
  std::array<pollfd, 3> ready = {
      {{STDIN_FILENO, POLLIN, 0}, {signals_.descriptor(), POLLIN, 0}, {other, POLLIN, 0}}};
  ::poll(ready.data(), ready.size(), -1);
  while (const std::optional<int> signal = signals_.take()) obey(*signal);
  return (ready[0].revents & (POLLHUP | POLLERR | POLLNVAL)) == 0;
}

void Terminal::obey(int signal) {
  if (signal != SIGWINCH) endwin();
  if (signal == SIGTSTP) {
    Signals::set_farewell({});
    Signals::suspend();
  }
  if (signal != SIGWINCH) wrefresh(stdscr);  // Takes the terminal over again.
  Signals::set_farewell(farewell_);
  winsize size{};
  if (::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0) {
    resize_term(size.ws_row, size.ws_col);
  }
  clearok(curscr, true);
}

}  // namespace hotline::tui
