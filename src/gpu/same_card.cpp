#include "gpu/same_card.h"

#include <algorithm>
#include <utility>

#include "base/words.h"

namespace hotline::gpu {
namespace {

// "NVIDIA H200 #0". In a log, a UUID or a bus id may stand for the index, or nothing.
std::pair<std::string_view, std::string_view> model_and_index(std::string_view name) {
  const size_t mark = std::min(name.rfind(" #"), name.size());
  const std::string_view id = name.substr(std::min(mark + 2, name.size()));
  return {name.substr(0, mark), parse_number<uint32_t>(id) ? id : ""};
}

}  // namespace

bool may_be_same_card(std::string_view live, std::string_view logged) {
  if (live == logged) return true;
  if (live.starts_with("i915 ") || live.starts_with("xe ")) {
    const bool is_from_oa = logged.find(" (0x") != std::string_view::npos;
    // "(own processes only)" is not the card's load.
    return (logged == kSomeIntelGpu || is_from_oa) && !live.ends_with(')');
  }
  const auto [model, index] = model_and_index(live);
  const auto [logged_model, logged_index] = model_and_index(logged);
  return !index.empty() && (logged_model == model || logged_model == kSomeNvidiaGpu) &&
         (logged_index == index || logged_index.empty());
}

}  // namespace hotline::gpu
