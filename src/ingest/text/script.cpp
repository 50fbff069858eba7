#include "ingest/text/script.h"

#include <algorithm>

namespace hotline::ingest {
namespace {

constexpr std::string_view kInlined = "(inlined)";
constexpr auto kNowhere = std::string_view::npos;

std::string_view take_word(std::string_view& text) {
  const auto begin = std::ranges::find_if_not(text, is_space);
  const auto end = std::find_if(begin, text.end(), is_space);
  text = {end, text.end()};
  return {begin, end};
}

std::string_view first_word(std::string_view text) { return take_word(text); }

std::string_view last_word(std::string_view text) {
  return text.substr(text.find_last_of(" \t") + 1);
}

void drop_last_word(std::string_view& text) {
  text = trim(text.substr(0, text.size() - last_word(text).size()));
}

// "12.345678:"
std::optional<Time> parse_time(std::string_view word) {
  constexpr size_t kNanoDigits = 9;
  const size_t point = word.find_first_of(".,");
  if (!word.ends_with(':') || point == kNowhere) return std::nullopt;
  const std::string_view digits = word.substr(point + 1, word.size() - point - 2);
  const auto seconds = parse_number<uint32_t>(word.substr(0, point));
  auto nanos = parse_number<Time>(digits);
  if (!seconds || !nanos || digits.size() > kNanoDigits) return std::nullopt;
  for (size_t place = digits.size(); place < kNanoDigits; ++place) *nanos *= 10;
  return *seconds * kNanosPerSecond + *nanos;
}

// Reads "COMM [PID/]TID [CPU]" from the right, as a name can hold spaces and digits.
void read_thread(std::string_view text, TextSample& sample) {
  text = trim(text);
  if (const std::string_view word = last_word(text); word.starts_with('[') && word.ends_with(']')) {
    const auto cpu = parse_number<int32_t>(word.substr(1, word.size() - 2));
    if (cpu) drop_last_word(text);
    if (cpu >= 0) sample.cpu = *cpu;
  }
  const std::string_view ids = last_word(text);
  const size_t slash = ids.find('/');
  if (slash != kNowhere) sample.pid = parse_number<int32_t>(ids.substr(0, slash));
  if (slash == kNowhere || sample.pid) sample.tid = parse_number<int32_t>(ids.substr(slash + 1));
  if (sample.tid) drop_last_word(text);
  sample.comm = text;
}

// Whether a number that no event follows is a period, rather than the address of "IP SYMBOL".
bool is_lone_period(std::string_view after) {
  const std::string_view address = take_word(after);
  return address.empty() || (parse_number<uint64_t>(address, 16) && !after.empty() &&
                             !first_word(after).starts_with('('));
}

void read_period_and_event(std::string_view& rest, TextSample& sample) {
  std::string_view after = rest;
  const auto period = parse_number<uint64_t>(take_word(after));
  if (period && (first_word(after).ends_with(':') || is_lone_period(after))) {
    sample.period = period;
    rest = after;
  }
  if (first_word(rest).ends_with(':')) {
    sample.event = take_word(rest);
    sample.event.remove_suffix(1);
  }
}

// Without a time: "COMM TID [CPU] [PERIOD] EVENT:". Two numbers are a thread and a period.
void read_timeless(std::string_view before, std::string_view event, TextSample& sample) {
  std::string_view shorter = before = trim(before);
  drop_last_word(shorter);
  TextSample thread;
  read_thread(shorter, thread);
  if (thread.tid) sample.period = parse_number<uint64_t>(last_word(before));
  read_thread(sample.period ? shorter : before, sample);
  sample.event = event.substr(0, event.size() - 1);
}

// Leaves in `line` what follows the event.
std::optional<TextSample> take_header(std::string_view& line) {
  if (line.starts_with('\t')) return std::nullopt;
  TextSample sample;
  std::string_view event;
  for (std::string_view rest = line; !rest.empty();) {
    const std::string_view word = take_word(rest);
    if (!word.ends_with(':')) continue;
    sample.time = parse_time(word);
    if (!sample.time && event.empty()) event = word;
    if (!sample.time) continue;
    read_thread({line.begin(), word.begin()}, sample);
    read_period_and_event(rest, sample);
    if (!sample.tid && sample.event.empty() && sample.comm.empty()) return std::nullopt;
    line = trim(rest);
    return sample;
  }
  if (event.size() < 2) return std::nullopt;
  read_timeless({line.begin(), event.begin()}, event, sample);
  if (!sample.tid || sample.comm.empty()) return std::nullopt;
  line = trim(line.substr(event.data() + event.size() - line.data()));
  return sample;
}

std::optional<uint64_t> address_of(std::string_view frame) {
  return parse_number<uint64_t>(first_word(frame), 16);
}

// Removes " (MODULE)" and all after it. A symbol can hold parentheses, and so can a path.
std::string_view take_module(std::string_view& text) {
  size_t open = std::min(text.find(" (/"), text.find(" (["));
  if (open == kNowhere && text.ends_with(')')) open = text.rfind(" (");
  if (open == kNowhere) return {};
  size_t close = open + 2;
  for (int depth = 1; close < text.size(); ++close) {
    depth += text[close] == '(' ? 1 : text[close] == ')' ? -1 : 0;
    if (depth == 0) break;
  }
  const std::string_view module = text.substr(open + 2, close - open - 2);
  text = text.substr(0, open);
  return module == "inlined" || module == "[unknown]" ? std::string_view() : module;
}

class ScriptReader {
 public:
  TextPiece read(std::string_view text) {
    while (!text.empty()) read_line(take_line(text));
    end_chain();
    return std::move(piece_);
  }

 private:
  void read_line(std::string_view line) {
    if (is_blank_or_comment(line)) return;
    std::string_view rest = line;
    if (const std::optional<TextSample> sample = take_header(rest)) {
      end_chain();
      is_in_sample_ =
          !rest.starts_with("PERF_RECORD_") && !sample->event.starts_with("PERF_RECORD_");
      if (is_in_sample_) begin_sample(*sample, rest);
    } else if (is_in_sample_ && is_space(line[0]) && address_of(line)) {
      add_frame(line);
    } else if (!is_in_sample_ || !is_space(line[0])) {  // Else it is a source line or the like.
      if (line.find("PERF_RECORD_") == kNowhere) piece_.skip(line);
    }
  }

  void begin_sample(TextSample sample, std::string_view place) {
    sample.first_frame = piece_.frames.size();
    piece_.samples.push_back(sample);
    // A tracepoint's fields stand here too, and are no place.
    if (address_of(place) && place.find('=') >= place.find(" (")) frames_.add(place);
  }

  void add_frame(std::string_view line) {
    if (TextSample& sample = piece_.samples.back(); !sample.has_stack) {
      sample.has_stack = true;
      piece_.frames.resize(sample.first_frame);
    }
    if (!chain_.empty() && first_word(chain_) != first_word(line)) end_chain();
    chain_ = {chain_.empty() ? line.data() : chain_.data(), line.data() + line.size()};
    if (!line.ends_with(kInlined)) end_chain();
  }

  void end_chain() {
    if (!chain_.empty()) frames_.add(std::exchange(chain_, {}));
  }

  TextPiece piece_;
  FrameInterner frames_{piece_};
  bool is_in_sample_ = false;
  std::string_view chain_;  // Lines of one address that wait for its real function.
};

}  // namespace

bool begins_script_sample(std::string_view line) {
  return !is_blank_or_comment(line) && take_header(line);
}

TextPiece read_script(std::string_view text) { return ScriptReader().read(text); }

TextFrame describe_script_frame(std::string_view spelling) {
  TextFrame frame{.address = address_of(spelling)};
  while (!spelling.empty()) {
    std::string_view line = take_line(spelling);
    if (parse_number<uint64_t>(take_word(line), 16) != frame.address) continue;
    if (!frame.function.empty()) frame.inlined.push_back(frame.function);
    frame.module = take_module(line);
    line = trim(line);
    const size_t plus = line.rfind("+0x");
    const auto offset =
        plus == kNowhere ? std::nullopt : parse_number<uint64_t>(line.substr(plus + 3), 16);
    frame.offset_in_function = offset.value_or(0);
    frame.function = offset ? line.substr(0, plus) : line;
    if (frame.function == "[unknown]") frame.function = {};
  }
  return frame;
}

}  // namespace hotline::ingest
