#include "events/terms.h"

#include <linux/hw_breakpoint.h>

#include <algorithm>

#include "base/error.h"
#include "base/words.h"

namespace hotline::events {
namespace {

constexpr std::string_view kCommonTerms =
    "name config config1 config2 period freq call-graph branch_type stack-size max-stack time "
    "inherit no-inherit percore";
constexpr int kMostPrecise = 3;

std::string_view text_of(const Term& term) {
  if (!term.value || term.value->empty()) fail_usage("the term '{}' needs a value", term.name);
  return *term.value;
}

uint64_t number_of(const Term& term) {
  const auto number = host::parse_term_value(term.value.value_or("1"));
  if (!number)
    fail_usage("'{}' is not a number, which the term '{}' needs", *term.value, term.name);
  return *number;
}

bool apply_sampling_term(SamplingTerms& sampling, const Term& term) {
  if (term.name == "period") {
    sampling.period = number_of(term);
  } else if (term.name == "freq") {
    sampling.frequency = number_of(term);
  } else if (term.name == "call-graph") {
    sampling.call_graph = text_of(term);
  } else if (term.name == "branch_type") {
    sampling.branch_type = text_of(term);
  } else if (term.name == "stack-size") {
    sampling.stack_size = number_of(term);
  } else if (term.name == "max-stack") {
    sampling.max_stack = number_of(term);
  } else if (term.name == "time") {
    if (number_of(term) == 0) fail_usage("time=0 is not supported: every sample has its time");
  } else {
    return false;
  }
  return true;
}

bool apply_common_term(EventSpec& event, const Term& term) {
  if (term.name == "name") {
    event.name = text_of(term);
  } else if (term.name == "percore") {
    event.per_core = number_of(term) != 0;
  } else if (term.name == "inherit" || term.name == "no-inherit") {
    event.inherit = (number_of(term) != 0) == (term.name == "inherit");
  } else {
    return apply_sampling_term(event.sampling, term);
  }
  return true;
}

[[noreturn]] void refuse_term(const Term& term, const host::Pmu* pmu) {
  std::vector<std::string> own;
  if (pmu != nullptr) own = pmu->term_names();
  if (pmu != nullptr && !term.value) std::ranges::move(pmu->alias_names(), std::back_inserter(own));
  std::vector<std::string_view> known = split_words(kCommonTerms, " ");
  known.insert(known.end(), own.begin(), own.end());
  fail_usage("{} has no {} '{}'{}", pmu != nullptr ? pmu->name() : "this event",
             term.value || pmu == nullptr ? "term" : "event or term", term.name,
             suggest_nearest(term.name, known));
}

}  // namespace

void apply_terms(EventSpec& event, std::span<const Term> terms, const host::Pmu* pmu) {
  for (const Term& term : terms) {
    if (apply_common_term(event, term)) continue;
    const uint64_t value = number_of(term);
    if (host::set_config(event.attr, term.name, value)) continue;
    if (pmu != nullptr && pmu->set_term(event.attr, term.name, value)) continue;
    const auto raw = parse_raw_config(term.name);
    if (!raw || term.value) refuse_term(term, pmu);
    event.attr.config = *raw;
  }
  if (event.sampling.period && event.sampling.frequency) {
    fail_usage("'{}' has both a period and a frequency", event.name);
  }
}

void set_levels(EventSpec& event, std::string_view letters) {
  event.levels_given = true;
  event.attr.exclude_user = letters.find('u') == std::string_view::npos;
  event.attr.exclude_kernel = letters.find('k') == std::string_view::npos;
  event.attr.exclude_hv = letters.find('h') == std::string_view::npos;
}

void apply_modifiers(EventSpec& event, std::string_view letters) {
  const auto has = [letters](char letter) {
    return letters.find(letter) != std::string_view::npos;
  };
  perf_event_attr& attr = event.attr;
  if (has('u') || has('k') || has('h')) set_levels(event, letters);
  attr.exclude_host = has('G') && !has('H');
  attr.exclude_guest = has('H') && !has('G');
  attr.exclude_idle = has('I');
  const auto precision = std::ranges::count(letters, 'p');
  if (precision > kMostPrecise) fail_usage("'{}' asks for more precision than :ppp", event.name);
  attr.precise_ip = precision;
  attr.pinned = has('D');
  attr.exclusive = has('e');
  event.most_precise = has('P');
  event.sample_read = has('S');
  event.weak_group = has('W');
}

void apply_breakpoint(EventSpec& event, std::string_view text) {
  const std::vector<std::string_view> parts = split_words(text, ":");
  const std::vector<std::string_view> range = split_words(parts.size() > 1 ? parts[1] : "", "/");
  const std::string_view access = parts.size() > 2 ? parts[2] : "rw";
  const bool executes = access == "x";
  const auto address = range.empty() ? std::nullopt : host::parse_term_value(range[0]);
  const auto length = range.size() > 1 ? host::parse_term_value(range[1])
                                       : (executes ? sizeof(long) : uint64_t{HW_BREAKPOINT_LEN_4});
  if (!address || !length || parts.size() > 3 || range.size() > 2 ||
      (!executes && access.find_first_not_of("rw") != std::string_view::npos)) {
    fail_usage("'{}' is not mem:ADDRESS[/LENGTH][:r|w|rw|x]", text);
  }
  event.attr.type = PERF_TYPE_BREAKPOINT;
  event.attr.bp_addr = *address;
  event.attr.bp_len = *length;
  for (const char letter : access) {
    event.attr.bp_type |= letter == 'r' ? HW_BREAKPOINT_R
                          : executes    ? HW_BREAKPOINT_X
                                        : HW_BREAKPOINT_W;
  }
}

std::optional<uint64_t> parse_raw_config(std::string_view text) {
  if (!text.starts_with('r')) return std::nullopt;
  return parse_number<uint64_t>(text.substr(text.starts_with("r0x") ? 3 : 1), 16);
}

}  // namespace hotline::events
