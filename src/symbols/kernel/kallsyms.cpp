#include "symbols/kernel/kallsyms.h"

#include <absl/strings/ascii.h>
#include <unistd.h>

#include <algorithm>

#include "symbols/text_fields.h"

namespace hotline::symbols {
namespace {

constexpr uint64_t kPageSize = 4096;
constexpr size_t kReadSize = size_t{256} << 10;
constexpr size_t kLargestText = size_t{1} << 30;

bool is_code(char type) { return type == 't' || type == 'w'; }

bool ends_code(std::string_view name) { return name == "_etext" || name == "_einittext"; }

}  // namespace

template <typename Enough>
void Kallsyms::read_until(Enough enough) {
  while (file_ && (order_ == Order::Unknown || !enough())) read_more();
}

void Kallsyms::read_more() {
  text_.reserve(text_size_ + kReadSize);
  const ssize_t got = TEMP_FAILURE_RETRY(::read(file_.get(), text_.data() + text_size_, kReadSize));
  text_size_ += std::max<ssize_t>(got, 0);
  const bool at_end = got <= 0 || text_size_ > kLargestText;
  const size_t whole_size = at_end ? text_size_ : text().rfind('\n') + 1;
  for_each_line(text().substr(parsed_size_, whole_size - parsed_size_),
                [this](std::string_view line) { add_line(line); });
  parsed_size_ = whole_size;
  if (!at_end) return;
  file_ = Descriptor();
  const auto sort = [](Entries& entries) {
    if (!std::ranges::is_sorted(entries, {}, &Entry::start))
      std::ranges::stable_sort(entries, {}, &Entry::start);
  };
  sort(kernel_);
  for (auto& [name, entries] : modules_) sort(entries);
}

// "ffffffffc0201000 t name\t[module]"
void Kallsyms::add_line(std::string_view line) {
  const std::optional<uint64_t> address = take_hex(line);
  const std::string_view type = take_word(line);
  const size_t tag_at = line.find('[');
  const std::string_view name = trim(line.substr(0, tag_at));
  if (!address || type.size() != 1 || name.empty()) return;
  const Entry entry{{*address},
                    static_cast<uint32_t>(name.data() - text().data()),
                    static_cast<uint16_t>(name.size()),
                    absl::ascii_tolower(type[0])};
  if (!code_has_addresses_ && is_code(entry.type)) code_has_addresses_ = *address != 0;
  // Arm marks runs of code and data with symbols such as "$x".
  if (entry.type == 'a' || name.starts_with('$')) return;
  if (tag_at != std::string_view::npos) {
    const std::string_view tag = line.substr(tag_at + 1);
    modules_[std::string(tag.substr(0, tag.find(']')))].push_back(entry);
  } else {
    kernel_.push_back(entry);
    past_code_ = past_code_ || ends_code(name);
  }
}

void Kallsyms::read_ahead(const std::stop_token& stop) {
  const std::scoped_lock lock(mutex_);
  read_until([&] { return past_code_ || stop.stop_requested(); });
}

bool Kallsyms::has_addresses() {
  const std::scoped_lock lock(mutex_);
  read_until([&] { return code_has_addresses_.has_value(); });
  return code_has_addresses_.value_or(false);
}

std::optional<KernelSymbol> Kallsyms::find(std::string_view module, RuntimeAddress address) {
  const std::scoped_lock lock(mutex_);
  read_until([&] { return module.empty() && !kernel_.empty() && kernel_.back().start > address; });
  const auto listed = modules_.find(module);
  if (!module.empty() && listed == modules_.end()) return std::nullopt;
  const Entries& entries = module.empty() ? kernel_ : listed->second;
  const auto after = std::ranges::upper_bound(entries, address, {}, &Entry::start);
  if (after == entries.begin()) return std::nullopt;
  const RuntimeAddress start = after[-1].start;
  // No size is listed: a symbol reaches the next one, and the last one the end of the next page.
  const RuntimeAddress end = after != entries.end()
                                 ? after->start
                                 : RuntimeAddress{(start.value / kPageSize + 2) * kPageSize};
  // Of several names for one address, perf shows the last.
  for (auto entry = after;
       address < end && entry != entries.begin() && (--entry)->start == start;) {
    if (ends_code(name_of(*entry))) break;
    if (is_code(entry->type) || entry->type == 'd' || entry->type == 'b')
      return KernelSymbol{std::string(name_of(*entry)), start, end};
  }
  return std::nullopt;
}

std::optional<RuntimeAddress> Kallsyms::address_of(std::string_view kernel_symbol) {
  const std::scoped_lock lock(mutex_);
  for (size_t index = 0;; ++index) {
    read_until([&] { return index < kernel_.size(); });
    if (index >= kernel_.size()) return std::nullopt;
    if (name_of(kernel_[index]) == kernel_symbol) return kernel_[index].start;
  }
}

std::optional<RuntimeAddress> Kallsyms::start_of(std::string_view module) {
  const std::scoped_lock lock(mutex_);
  read_until([] { return false; });
  const auto listed = modules_.find(module);
  if (listed == modules_.end()) return std::nullopt;
  const auto first = std::ranges::find_if(listed->second, is_code, &Entry::type);
  if (first == listed->second.end()) return std::nullopt;
  return RuntimeAddress{first->start.value / kPageSize * kPageSize};
}

}  // namespace hotline::symbols
