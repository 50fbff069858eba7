#include "text/recording/attribute_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/words.h"

namespace hotline::text {
namespace {

// Names in the order of their numbers or bits, from the kernel's perf_event.h.
constexpr std::string_view kTypes = "HARDWARE SOFTWARE TRACEPOINT HW_CACHE RAW BREAKPOINT";
constexpr std::string_view kHardwareEvents =
    "CPU_CYCLES INSTRUCTIONS CACHE_REFERENCES CACHE_MISSES BRANCH_INSTRUCTIONS BRANCH_MISSES "
    "BUS_CYCLES STALLED_CYCLES_FRONTEND STALLED_CYCLES_BACKEND REF_CPU_CYCLES";
constexpr std::string_view kSoftwareEvents =
    "CPU_CLOCK TASK_CLOCK PAGE_FAULTS CONTEXT_SWITCHES CPU_MIGRATIONS PAGE_FAULTS_MIN "
    "PAGE_FAULTS_MAJ ALIGNMENT_FAULTS EMULATION_FAULTS DUMMY BPF_OUTPUT CGROUP_SWITCHES";
constexpr std::string_view kSampleFields =
    "IP TID TIME ADDR READ CALLCHAIN ID CPU PERIOD STREAM_ID RAW BRANCH_STACK REGS_USER STACK_USER "
    "WEIGHT DATA_SRC IDENTIFIER TRANSACTION REGS_INTR PHYS_ADDR AUX CGROUP DATA_PAGE_SIZE "
    "CODE_PAGE_SIZE WEIGHT_STRUCT";
constexpr std::string_view kReadFormats = "TOTAL_TIME_ENABLED TOTAL_TIME_RUNNING ID GROUP LOST";
constexpr std::string_view kBranchKinds =
    "USER KERNEL HV ANY ANY_CALL ANY_RETURN IND_CALL ABORT_TX IN_TX NO_TX COND CALL_STACK IND_JUMP "
    "CALL NO_FLAGS NO_CYCLES TYPE_SAVE HW_INDEX PRIV_SAVE COUNTERS";
constexpr std::string_view kFlags =
    "disabled inherit pinned exclusive exclude_user exclude_kernel exclude_hv exclude_idle mmap "
    "comm freq inherit_stat enable_on_exec task watermark precise_ip mmap_data sample_id_all "
    "exclude_host exclude_guest exclude_callchain_kernel exclude_callchain_user mmap2 comm_exec "
    "use_clockid context_switch write_backward namespaces ksymbol bpf_event aux_output cgroup "
    "text_poke build_id inherit_thread remove_on_exec sigtrap defer_callchain defer_output";
constexpr size_t kFlagsOffset = offsetof(perf_event_attr, read_format) + sizeof(uint64_t);

std::string with_name(std::string number, std::string_view prefix, std::string_view names,
                      uint64_t index) {
  const std::vector<std::string_view> all = split_words(names, " ");
  return index < all.size() ? fmt::format("{} ({}{})", number, prefix, all[index]) : number;
}

std::string bit_names(uint64_t bits, std::string_view names) {
  const std::vector<std::string_view> all = split_words(names, " ");
  std::vector<std::string> set;
  for (size_t bit = 0; bit < 64; ++bit) {
    if ((bits >> bit & 1) == 0) continue;
    set.push_back(bit < all.size() ? std::string(all[bit]) : fmt::format("{:#x}", 1ULL << bit));
  }
  return fmt::format("{}", fmt::join(set, "|"));
}

std::string hex(uint64_t value) { return value == 0 ? "0" : fmt::format("{:#x}", value); }

std::string type_text(uint32_t type, const perfdata::Features& features) {
  const auto pmu =
      std::ranges::find(features.pmu_types, type, [](auto& one) { return one.second; });
  const bool is_pmu = type == PERF_TYPE_RAW || type >= PERF_TYPE_MAX;
  if (is_pmu && pmu != features.pmu_types.end()) return fmt::format("{} ({})", type, pmu->first);
  return with_name(std::to_string(type), "PERF_TYPE_", kTypes, type);
}

std::string config_text(const perfdata::Attribute& attribute) {
  const uint64_t config = attribute.attr.config;
  switch (attribute.attr.type) {
    case PERF_TYPE_HARDWARE:
      return with_name(hex(config), "PERF_COUNT_HW_", kHardwareEvents, config & PERF_HW_EVENT_MASK);
    case PERF_TYPE_SOFTWARE:
      return with_name(hex(config), "PERF_COUNT_SW_", kSoftwareEvents, config);
    case PERF_TYPE_TRACEPOINT:
      return with_name(hex(config), "", attribute.name, 0);
    default:
      return hex(config);
  }
}

}  // namespace

std::string attribute_text(const perfdata::Attribute& attribute, const perfdata::Features& features,
                           std::string_view equals) {
  const perf_event_attr& attr = attribute.attr;
  std::vector<std::string> fields;
  const auto add = [&](std::string_view name, const std::string& value) {
    fields.push_back(fmt::format("{}{}{}", name, equals, value));
  };
  const auto add_set = [&](std::string_view name, const std::string& value) {
    if (!value.empty() && value != "0") add(name, value);
  };
  add("type", type_text(attr.type, features));
  add_set("size", std::to_string(attr.size));
  add("config", config_text(attribute));
  add_set("{ sample_period, sample_freq }", std::to_string(attr.sample_period));
  add_set("sample_type", bit_names(attr.sample_type, kSampleFields));
  add_set("read_format", bit_names(attr.read_format, kReadFormats));
  auto flags = load<uint64_t>(reinterpret_cast<const std::byte*>(&attr) + kFlagsOffset);
  for (const std::string_view flag : split_words(kFlags, " ")) {
    const int bits = flag == "precise_ip" ? 2 : 1;
    add_set(flag, std::to_string(flags % (1U << bits)));
    flags >>= bits;
  }
  add_set("{ wakeup_events, wakeup_watermark }", std::to_string(attr.wakeup_events));
  add_set("bp_type", std::to_string(attr.bp_type));
  add_set("{ bp_addr, config1 }", hex(attr.config1));
  add_set("{ bp_len, config2 }", hex(attr.config2));
  add_set("branch_sample_type", bit_names(attr.branch_sample_type, kBranchKinds));
  add_set("sample_regs_user", hex(attr.sample_regs_user));
  add_set("sample_stack_user", std::to_string(attr.sample_stack_user));
  add_set("clockid", std::to_string(attr.clockid));
  add_set("sample_regs_intr", hex(attr.sample_regs_intr));
  add_set("aux_watermark", std::to_string(attr.aux_watermark));
  add_set("sample_max_stack", std::to_string(attr.sample_max_stack));
  add_set("aux_sample_size", std::to_string(attr.aux_sample_size));
  add_set("sig_data", std::to_string(attr.sig_data));
  return fmt::format("{}", fmt::join(fields, ", "));
}

}  // namespace hotline::text
