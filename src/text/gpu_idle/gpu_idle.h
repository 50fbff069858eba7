// Why the GPU was idle, as text, JSON and CSV.
#pragma once

#include <string>
#include <vector>

#include "analysis/gpu_idle/gpu_idle.h"
#include "base/text_buffer.h"

namespace hotline::text {

void write_gpu_idle(const analysis::IdleExplanation& explanation, const Profile& profile,
                    const analysis::Timeline& timeline, TextBuffer& out);
// Its first lines: each GPU's idle time and the few causes that stand out. Nothing without a GPU.
void write_gpu_idle_brief(const analysis::IdleExplanation& explanation, const Profile& profile,
                          TextBuffer& out);

// What limits the conclusions about one GPU, a line each.
std::vector<std::string> gpu_idle_notes(const analysis::IdleExplanation& explanation,
                                        const analysis::GpuIdle& gpu);

// The top level describes one GPU, the first with a cause that stands out. "gpus" has them all.
void write_gpu_idle_json(const analysis::IdleExplanation& explanation, const Profile& profile,
                         const analysis::Timeline& timeline, TextBuffer& out);
void write_gpu_idle_csv(const analysis::IdleExplanation& explanation, const Profile& profile,
                        TextBuffer& out);

}  // namespace hotline::text
