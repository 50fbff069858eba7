#include "cli/options.h"

#include <absl/strings/match.h>
#include <fmt/format.h>
#include <getopt.h>

#include <algorithm>

#include "cli/option_spelling.h"

namespace hotline::cli {
namespace {

using Value = Spelling::Value;

int argument_kind(const Spelling& spelling) {
  if (spelling.value == Value::None) return no_argument;
  return spelling.value == Value::Required ? required_argument : optional_argument;
}

// The table in the form that getopt_long takes.
class GetoptTable {
 public:
  static constexpr int kOperand = 1;

  GetoptTable(const OptionTable& table, Operands operands)
      : letters_(operands == Operands::Workload ? "+:" : "-:") {
    for (const Option& entry : table) spellings_.emplace_back(entry.spelling);
    for (size_t i = 0; i < spellings_.size(); ++i) {
      const Spelling& spelling = spellings_[i];
      const int kind = argument_kind(spelling);
      if (spelling.letter != 0) letters_ += spelling.letter + std::string(kind, ':');
      if (spelling.name.empty()) continue;
      names_.push_back({spelling.name.c_str(), kind, nullptr, kFirstLong + static_cast<int>(i)});
    }
    names_.push_back({});
  }

  int next(std::span<char*> argv) const {
    return ::getopt_long(static_cast<int>(argv.size()), argv.data(), letters_.c_str(),
                         names_.data(), nullptr);
  }

  size_t index_of(int code) const {
    if (code >= kFirstLong) return static_cast<size_t>(code - kFirstLong);
    return static_cast<size_t>(std::ranges::find(spellings_, code, &Spelling::letter) -
                               spellings_.begin());
  }

  const Spelling& spelling(int code) const { return spellings_[index_of(code)]; }

  [[noreturn]] void refuse(int code, std::string_view word) const {
    if (code >= kFirstLong) fail_usage("{} takes no value", spelling(code).shown());
    if (code != 0) fail_usage("unknown option -{}", static_cast<char>(code));
    word = word.substr(0, word.find('='));
    std::vector<std::string> shown;
    shown.reserve(spellings_.size());
    for (const Spelling& known : spellings_) shown.push_back(known.shown());
    const std::vector<std::string_view> known(shown.begin(), shown.end());
    fail_usage("unknown option {}{}", word, suggest_nearest(word, known));
  }

 private:
  static constexpr int kFirstLong = 256;

  std::vector<Spelling> spellings_;
  std::string letters_;
  std::vector<option> names_;
};

}  // namespace

OptionTable operator+(OptionTable first, const OptionTable& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::vector<std::string> parse_options(const OptionTable& table, Operands operands,
                                       std::span<const std::string> words) {
  const GetoptTable getopt(table, operands);
  std::vector<std::string> copies{"hotline"};
  copies.insert(copies.end(), words.begin(), words.end());
  std::vector<char*> argv;
  argv.reserve(copies.size());
  for (std::string& word : copies) argv.push_back(word.data());

  std::vector<std::string> found;
  optind = 0;  // Makes getopt start afresh.
  for (int code = 0; (code = getopt.next(argv)) != -1;) {
    if (code == GetoptTable::kOperand) {
      found.emplace_back(optarg);
      continue;
    }
    if (code == '?') getopt.refuse(optopt, argv[optind - 1]);
    if (code == ':') fail_usage("{} needs a value", getopt.spelling(optopt).shown());
    const Spelling& spelling = getopt.spelling(code);
    const char* value = optarg;
    if (value == nullptr && spelling.value == Value::Optional &&
        std::cmp_less(optind, argv.size()) && argv[optind][0] != '-') {
      value = argv[optind++];
    }
    try {
      table[getopt.index_of(code)].action(value == nullptr ? "" : value);
    } catch (const UsageError& error) {
      fail_usage("{}: {}", spelling.shown(), error.what());
    }
  }
  found.insert(found.end(), argv.begin() + optind, argv.end());
  if (operands == Operands::None && !found.empty()) fail_usage("unexpected word '{}'", found[0]);
  return found;
}

std::string describe_options(const OptionTable& table) {
  std::string text;
  for (const Option& option : table) {
    const std::string names =
        fmt::format("{}{}", option.spelling.starts_with("--") ? "    " : "", option.spelling);
    text += fmt::format("  {:<32}  {}\n", names, option.help);
  }
  return text;
}

Option help_option(OptionAction action) {
  return {"-h, --help", "Show this help", std::move(action)};
}

Choice offer(std::string_view words, OptionAction action) {
  return {split_words(words, " "), std::move(action)};
}

OptionAction append_text(std::vector<std::string>& target) {
  return [&target](std::string_view value) { target.emplace_back(value); };
}

OptionAction already_so() {
  return [](std::string_view) {};
}

size_t choice_index(std::string_view value, std::span<const std::string_view> names) {
  for (size_t i = 0; i < names.size(); ++i) {
    if (absl::EqualsIgnoreCase(std::string(value), std::string(names[i]))) return i;
  }
  fail_usage("'{}' is not one of {}", value, fmt::join(names, ", "));
}

}  // namespace hotline::cli
