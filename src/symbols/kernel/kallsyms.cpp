#include "symbols/kernel/kallsyms.h"

#include <absl/strings/ascii.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "symbols/text_fields.h"

namespace hotline::symbols {
namespace {

constexpr uint64_t kPageSize = 4096;
constexpr size_t kReadSize = size_t{256} << 10;
constexpr size_t kLargestText = size_t{1} << 30;

// "ffffffffc0201000 t name\t[module]"
struct Line {
  RuntimeAddress start{};
  char type = 0;  // In lower case; 0 if this is no such line.
  std::string_view name;
  std::string_view module;

  bool is_code() const { return type == 't' || type == 'w'; }
  bool ends_code() const { return name == "_etext" || name == "_einittext"; }
};

Line parse_line(std::string_view text) {
  const std::optional<uint64_t> address = take_hex(text);
  const std::string_view type = take_word(text);
  const std::string_view name = take_word(text);
  const std::string_view tag = take_word(text);
  if (!address || type.size() != 1 || name.empty()) return {};
  return {{*address},
          absl::ascii_tolower(type[0]),
          name,
          tag.size() > 2 ? tag.substr(1, tag.size() - 2) : std::string_view()};
}

// In these, `lines` ends in a line feed.
size_t start_of_line(std::string_view lines, size_t at) {
  return lines.substr(0, at).rfind('\n') + 1;
}

std::string_view first_line(std::string_view lines) {
  return lines.substr(0, lines.find('\n') + 1);
}

std::string_view last_line(std::string_view lines) {
  return lines.substr(start_of_line(lines, lines.size() - 1));
}

// Where the first line begins whose address is above `address`.
size_t first_above(std::string_view lines, RuntimeAddress address) {
  size_t low = 0;
  for (size_t high = lines.size(); low < high;) {
    const size_t middle = start_of_line(lines, (low + high) / 2);
    const std::string_view line = first_line(lines.substr(middle));
    if (parse_line(line).start <= address) {
      low = middle + line.size();
    } else {
      high = middle;
    }
  }
  return low;
}

}  // namespace

template <typename Enough>
void Kallsyms::read_until(Enough enough) {
  while (file_ && !enough()) read_more();
}

void Kallsyms::read_more() {
  text_.reserve(text_size_ + kReadSize);
  const ssize_t got = TEMP_FAILURE_RETRY(::read(file_.get(), text_.data() + text_size_, kReadSize));
  text_size_ += std::max<ssize_t>(got, 0);
  if (order_ == Order::Ascending && !is_past_ascending_) {
    std::string_view fresh = text().substr(ascending_size_);
    const size_t module_tag = fresh.find('[');
    is_past_ascending_ = module_tag != std::string_view::npos;
    fresh = fresh.substr(0, start_of_line(fresh, module_tag));
    ascending_size_ += fresh.size();
    constexpr std::string_view kEnd = " _etext\n";
    if (::memmem(fresh.data(), fresh.size(), kEnd.data(), kEnd.size()) != nullptr)
      is_past_code_ = true;
  }
  if (got > 0 && text_size_ <= kLargestText) return;
  file_ = Descriptor();
  sort_rest();
}

void Kallsyms::sort_rest() {
  std::vector<std::pair<Line, std::string_view>> lines;
  for_each_line(text().substr(ascending_size_), [&](std::string_view text) {
    const Line line = parse_line(text);
    // Arm marks runs of code and data with symbols such as "$x".
    if (line.type != 0 && !line.name.starts_with('$')) lines.emplace_back(line, text);
  });
  std::ranges::stable_sort(lines, {}, [](const auto& line) { return line.first.start; });
  for (const auto& [line, text] : lines) sorted_[std::string(line.module)].append(text) += '\n';
}

std::string_view Kallsyms::lines_of(std::string_view module) const {
  if (module.empty() && order_ == Order::Ascending) return text().substr(0, ascending_size_);
  const auto listed = sorted_.find(module);
  return listed != sorted_.end() ? listed->second : std::string_view();
}

template <typename Wanted>
std::optional<RuntimeAddress> Kallsyms::first_address(std::string_view module, Wanted wanted) {
  const std::scoped_lock lock(mutex_);
  for (size_t at = 0;;) {
    read_until([&] { return at < lines_of(module).size(); });
    const std::string_view text = first_line(lines_of(module).substr(at));
    if (text.empty()) return std::nullopt;
    if (const Line line = parse_line(text); wanted(line)) return line.start;
    at += text.size();
  }
}

void Kallsyms::read_ahead(const std::stop_token& stop) {
  const std::scoped_lock lock(mutex_);
  read_until([&] { return is_past_code_ || stop.stop_requested(); });
}

bool Kallsyms::has_addresses() {
  const auto first = first_address({}, [](const Line& line) { return line.is_code(); });
  return first && first->value != 0;
}

std::optional<RuntimeAddress> Kallsyms::address_of(std::string_view kernel_symbol) {
  return first_address({}, [&](const Line& line) { return line.name == kernel_symbol; });
}

std::optional<RuntimeAddress> Kallsyms::start_of(std::string_view module) {
  const auto first = first_address(module, [](const Line& line) { return line.is_code(); });
  if (!first) return std::nullopt;
  return RuntimeAddress{first->value / kPageSize * kPageSize};
}

std::optional<KernelSymbol> Kallsyms::find(std::string_view module, RuntimeAddress address) {
  const std::scoped_lock lock(mutex_);
  read_until([&] { return parse_line(last_line(lines_of(module))).start > address; });
  const std::string_view lines = lines_of(module);
  std::string_view before = lines.substr(0, first_above(lines, address));
  const RuntimeAddress start = parse_line(last_line(before)).start;
  // No size is listed: a symbol reaches the next one, and the last one the end of the next page.
  const RuntimeAddress end = before.size() < lines.size()
                                 ? parse_line(first_line(lines.substr(before.size()))).start
                                 : RuntimeAddress{(start.value / kPageSize + 2) * kPageSize};
  // Of several names for one address, perf shows the last.
  for (; address < end && !before.empty(); before.remove_suffix(last_line(before).size())) {
    const Line line = parse_line(last_line(before));
    if (line.start != start || line.ends_code()) break;
    if (line.is_code() || line.type == 'd' || line.type == 'b')
      return KernelSymbol{std::string(line.name), start, end};
  }
  return std::nullopt;
}

}  // namespace hotline::symbols
