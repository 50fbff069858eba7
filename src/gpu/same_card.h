// Each tool has a name of its own for a card, and most logs tell only a part of it.
#pragma once

#include <string_view>

namespace hotline::gpu {

// For logs that name no model.
constexpr std::string_view kSomeIntelGpu = "Intel GPU";
constexpr std::string_view kSomeNvidiaGpu = "NVIDIA GPU";

// Whether nothing in the names speaks against it. `live` is from a live source, and `logged` from
// a log or an OA recording.
bool may_be_same_card(std::string_view live, std::string_view logged);

}  // namespace hotline::gpu
