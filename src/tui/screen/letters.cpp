#include "tui/screen/letters.h"

#include <algorithm>
#include <climits>
#include <clocale>
#include <cwchar>
#include <span>

#include "base/printable.h"

namespace hotline::tui {
namespace {

constexpr char32_t kReplacement = 0xfffd;

// Makes the C library read and measure UTF-8 on this thread.
class Utf8Scope {
 public:
  Utf8Scope() {
    static const auto utf8 = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    before_ = ::uselocale(utf8);
  }
  Utf8Scope(const Utf8Scope&) = delete;
  Utf8Scope& operator=(const Utf8Scope&) = delete;
  ~Utf8Scope() { ::uselocale(before_); }

 private:
  locale_t before_;
};

bool is_invisible(char32_t code) {
  return (code >= 0x200b && code <= 0x206f) || code == 0x61c || code == 0xfeff;
}

// Returns the number of bytes read.
size_t read_letter(std::string_view text, std::vector<Letter>& letters) {
  const Utf8Scope scope;
  wchar_t wide = 0;
  std::mbstate_t state{};
  const size_t size = std::mbrtowc(&wide, text.data(), text.size(), &state);
  const bool is_valid = size <= text.size();
  const auto code = static_cast<char32_t>(wide);
  const int width = is_valid ? ::wcwidth(wide) : -1;
  if (width != 0) {
    letters.push_back(width < 0 ? Letter{kReplacement} : Letter{code, 0, width});
  } else if (!letters.empty() && !is_invisible(code)) {
    letters.back().accent = code;
  }
  return is_valid ? size : 1;
}

std::string spell(std::span<const Letter> letters) {
  std::string text;
  for (const Letter& letter : letters) {
    append_utf8(text, letter.code);
    if (letter.accent != 0) append_utf8(text, letter.accent);
  }
  return text;
}

template <typename Iterator>
size_t count_fitting(const Iterator& first, const Iterator& last, int width) {
  return std::find_if(first, last, [&](const Letter& each) { return (width -= each.width) < 0; }) -
         first;
}

}  // namespace

std::vector<Letter> letters_of(std::string_view text) {
  const std::string plain = printable(text);
  std::vector<Letter> letters;
  letters.reserve(plain.size());
  for (size_t at = 0; at < plain.size();) {
    if (const auto byte = static_cast<unsigned char>(plain[at]); byte < 0x80) {
      letters.push_back({byte});
      ++at;
    } else {
      at += read_letter(std::string_view(plain).substr(at), letters);
    }
  }
  return letters;
}

void append_utf8(std::string& text, char32_t code) {
  const Utf8Scope scope;
  char bytes[MB_LEN_MAX];
  std::mbstate_t state{};
  const size_t size = std::wcrtomb(bytes, static_cast<wchar_t>(code), &state);
  if (size <= sizeof bytes) text.append(bytes, size);
}

int width_of(std::string_view text) {
  int width = 0;
  for (const Letter& letter : letters_of(text)) width += letter.width;
  return width;
}

std::string cut_end(std::string_view text, int width) {
  const std::vector<Letter> all = letters_of(text);
  if (count_fitting(all.begin(), all.end(), width) == all.size()) return std::string(text);
  if (width <= 0) return {};
  return spell(std::span(all).first(count_fitting(all.begin(), all.end(), width - 1))) + "…";
}

std::string cut_start(std::string_view text, int width) {
  const std::vector<Letter> all = letters_of(text);
  if (count_fitting(all.begin(), all.end(), width) == all.size()) return std::string(text);
  if (width <= 0) return {};
  return "…" + spell(std::span(all).last(count_fitting(all.rbegin(), all.rend(), width - 1)));
}

std::vector<std::string> wrap(std::string_view text, int width) {
  const std::vector<Letter> all = letters_of(text);
  std::vector<std::string> lines;
  for (std::span<const Letter> rest = all; !rest.empty();) {
    size_t count = std::max<size_t>(1, count_fitting(rest.begin(), rest.end(), width));
    size_t space = count;
    while (count < rest.size() && space > count / 2 && rest[space].code != ' ') --space;
    const bool has_space = count < rest.size() && space > 0 && rest[space].code == ' ';
    if (has_space) count = space;
    lines.push_back(spell(rest.first(count)));
    rest = rest.subspan(count + (has_space ? 1 : 0));
  }
  return lines;
}

char ascii_form(char32_t code) {
  constexpr std::u32string_view kDrawn = U"…│─├└┌▸▾►›·↑↓←→▏▁▂▃▄▅▆▇█━–";
  constexpr std::string_view kPlain = ".|-|`,+->>.^v<>|_.:-=+*#=-";
  static_assert(kDrawn.size() == kPlain.size());
  if (code < 0x80) return static_cast<char>(code);
  const size_t at = kDrawn.find(code);
  return at == std::u32string_view::npos ? '?' : kPlain[at];
}

}  // namespace hotline::tui
