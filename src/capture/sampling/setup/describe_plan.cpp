#include "base/printable.h"
#include "base/text_buffer.h"
#include "capture/sampling/setup/plan.h"

namespace hotline::capture {

std::string describe_plan(const Plan& plan) {
  TextBuffer out;
  for (const PlannedEvent& event : plan.events) {
    const perf_event_attr& attr = event.spec.attr;
    out.format("{}\n", printable(event.spec.name));
    const std::initializer_list<std::pair<const char*, uint64_t>> fields = {
        {"type", attr.type},
        {"config", attr.config},
        {"config1", attr.config1},
        {"config2", attr.config2},
        {attr.freq != 0 ? "sample_freq" : "sample_period", attr.sample_period},
        {"sample_type", attr.sample_type},
        {"read_format", attr.read_format},
        {"branch_sample_type", attr.branch_sample_type},
        {"sample_regs_user", attr.sample_regs_user},
        {"sample_stack_user", attr.sample_stack_user},
        {"sample_max_stack", attr.sample_max_stack},
        {"precise_ip", event.spec.most_precise ? 3 : attr.precise_ip},
        {"disabled", attr.disabled},
        {"inherit", attr.inherit},
        {"pinned", attr.pinned},
        {"enable_on_exec", attr.enable_on_exec},
        {"exclude_user", attr.exclude_user},
        {"exclude_kernel", attr.exclude_kernel},
        {"exclude_hv", attr.exclude_hv},
        {"exclude_guest", attr.exclude_guest},
        {"exclude_callchain_user", attr.exclude_callchain_user},
        {"ring_bytes", plan.rings[event.channel]}};
    for (const auto& [name, value] : fields) {
      if (value != 0) out.format("  {:<24}{:#x}\n", name, value);
    }
  }
  return std::string(out.view());
}

}  // namespace hotline::capture
