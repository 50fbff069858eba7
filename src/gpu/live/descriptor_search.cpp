#include "gpu/live/descriptor_search.h"

#include <absl/container/flat_hash_set.h>
#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <algorithm>
#include <climits>

#include "base/words.h"

namespace hotline::gpu::live {
namespace {

// With cold caches, a step takes about four microseconds.
constexpr double kStepsPerSecond = 250;
constexpr double kSavedSteps = 20'000;
constexpr double kStepsToOpenFolder = 4;
constexpr double kStepsToListProcess = 0.25;
constexpr Time kListingPeriod = 2 * kNanosPerSecond;

// Unsorted and without strings, unlike System::list: /proc is long.
std::vector<int32_t> numbers_in(const std::string& path) {
  std::vector<int32_t> numbers;
  DIR* const folder = ::opendir(path.c_str());
  if (folder == nullptr) return numbers;
  while (const dirent* const entry = ::readdir(folder)) {
    if (const auto number = parse_number<int32_t>(entry->d_name)) numbers.push_back(*number);
  }
  ::closedir(folder);
  return numbers;
}

}  // namespace

DescriptorSearch::DescriptorSearch(const host::System& system)
    : proc_(system.path("/proc")), opens_(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {
  // If this fails, the steady search still finds everything, only later.
  ::inotify_add_watch(opens_.get(), system.path("/dev/dri").c_str(), IN_OPEN);
}

bool DescriptorSearch::was_device_opened() const {
  char events[4096];
  bool any = false;
  while (::read(opens_.get(), events, sizeof events) > 0) any = true;
  return any;
}

size_t DescriptorSearch::list_processes() {
  std::vector<int32_t> listed = numbers_in(proc_);
  steps_ -= kStepsToOpenFolder + kStepsToListProcess * static_cast<double>(listed.size());
  since_listing_ = 0;
  absl::flat_hash_set<int32_t> fresh(listed.begin(), listed.end());
  std::erase_if(newest_first_, [&](int32_t pid) { return fresh.erase(pid) == 0; });
  listed.assign(fresh.begin(), fresh.end());
  std::ranges::sort(listed, std::greater());
  newest_first_.insert(newest_first_.begin(), listed.begin(), listed.end());
  return listed.size();
}

void DescriptorSearch::look_at(int32_t pid, std::vector<OpenDescriptor>& found) {
  const std::vector<int32_t> descriptors = numbers_in(fmt::format("{}/{}/fdinfo", proc_, pid));
  steps_ -= kStepsToOpenFolder + static_cast<double>(descriptors.size());
  for (const int32_t fd : descriptors) {
    // The link is cheaper than the fdinfo, and unlike stat() never waits for a file server.
    char target[PATH_MAX];
    const ssize_t size =
        ::readlink(fmt::format("{}/{}/fd/{}", proc_, pid, fd).c_str(), target, sizeof target);
    if (size < 0 && errno == EACCES) return;
    if (size < 0 || std::string_view(target, size).find("/dri/") != std::string_view::npos) {
      found.push_back({pid, fd});
    }
  }
}

std::vector<OpenDescriptor> DescriptorSearch::advance(Time elapsed) {
  const bool is_first = elapsed == 0;
  const double earned = kStepsPerSecond * static_cast<double>(elapsed) / kNanosPerSecond;
  // Half of what is earned refills the savings, until they are full.
  const double put_by = std::min(earned / 2, kSavedSteps - saved_steps_);
  saved_steps_ += put_by;
  steps_ = std::min(steps_, 0.0) + earned - put_by;
  since_listing_ += elapsed;
  const bool is_urgent = was_device_opened();
  if (is_urgent) {
    // One opening never takes all that is saved: the next may be the one that matters.
    steps_ += saved_steps_ / 4;
    saved_steps_ -= saved_steps_ / 4;
  }
  if (is_first || (steps_ > 0 && (is_urgent || waiting_.empty()))) {
    list_processes();
    waiting_.assign(newest_first_.begin(), newest_first_.end());
  } else if (since_listing_ >= kListingPeriod && steps_ > 0) {
    const size_t fresh = list_processes();
    waiting_.insert(waiting_.begin(), newest_first_.begin(),
                    newest_first_.begin() + static_cast<ptrdiff_t>(fresh));
    waiting_.resize(std::min(waiting_.size(), newest_first_.size() * 2));
  }
  std::vector<OpenDescriptor> found;
  for (; !waiting_.empty() && (is_first || steps_ > 0); waiting_.pop_front()) {
    look_at(waiting_.front(), found);
  }
  if (is_first) steps_ = 0;
  saved_steps_ =
      is_first ? kSavedSteps : std::min(saved_steps_ + std::max(steps_, 0.0), kSavedSteps);
  return found;
}

}  // namespace hotline::gpu::live
