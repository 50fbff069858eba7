#include "perfdata/format.h"

#include "base/words.h"

namespace hotline::perfdata {
namespace {

std::string_view nth_word(std::string_view words, size_t index) {
  const std::vector<std::string_view> all = split_words(words, " ");
  return index < all.size() ? all[index] : "";
}

}  // namespace

std::string_view name_of(RecordType type) {
  const auto number = static_cast<size_t>(type);
  if (is_from_kernel(type)) {
    return nth_word(
        "MMAP LOST COMM EXIT THROTTLE UNTHROTTLE FORK READ SAMPLE MMAP2 AUX ITRACE_START "
        "LOST_SAMPLES SWITCH SWITCH_CPU_WIDE NAMESPACES KSYMBOL BPF_EVENT CGROUP TEXT_POKE "
        "AUX_OUTPUT_HW_ID CALLCHAIN_DEFERRED",
        number - 1);
  }
  return nth_word(
      "ATTR EVENT_TYPE TRACING_DATA BUILD_ID FINISHED_ROUND ID_INDEX AUXTRACE_INFO AUXTRACE "
      "AUXTRACE_ERROR THREAD_MAP CPU_MAP STAT_CONFIG STAT STAT_ROUND EVENT_UPDATE TIME_CONV "
      "FEATURE COMPRESSED FINISHED_INIT COMPRESSED2 BPF_METADATA SCHEDSTAT_CPU SCHEDSTAT_DOMAIN",
      number - static_cast<size_t>(RecordType::Attribute));
}

std::string_view name_of(Feature feature) {
  return nth_word(
      "TRACING_DATA BUILD_ID HOSTNAME OSRELEASE VERSION ARCH NRCPUS CPUDESC CPUID TOTAL_MEM "
      "CMDLINE EVENT_DESC CPU_TOPOLOGY NUMA_TOPOLOGY BRANCH_STACK PMU_MAPPINGS GROUP_DESC "
      "AUXTRACE STAT CACHE SAMPLE_TIME MEM_TOPOLOGY CLOCKID DIR_FORMAT BPF_PROG_INFO BPF_BTF "
      "COMPRESSED CPU_PMU_CAPS CLOCK_DATA HYBRID_TOPOLOGY PMU_CAPS CPU_DOMAIN_INFO E_MACHINE "
      "CLN_SIZE",
      static_cast<size_t>(feature) - 1);
}

}  // namespace hotline::perfdata
