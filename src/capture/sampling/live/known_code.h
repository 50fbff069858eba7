// The places that `top` has seen lately, with their names. A place is named once, when it is first
// seen, and is forgotten some time after the last sample that has it.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "capture/sampling/live/interval.h"
#include "capture/sampling/live/known_module.h"

namespace hotline::capture {

class KnownCode {
 public:
  struct Numbering {
    std::vector<LocationId> of_place;          // For the interval's places.
    Table<LocationId, LocationId> of_earlier;  // For the locations that were last written.
  };

  KnownCode(Origin origin, bool names_inlines);

  // Learns the interval's places, and replaces the profile's tables of code with all that is known.
  Numbering write(const Interval& interval, Profile& profile);
  // Keeps only what the samples of the profile that was last written still refer to.
  void forget_unused(const Profile& profile);

  const std::shared_ptr<symbols::Binaries>& binaries() const { return binaries_; }

 private:
  // In its order, the kernel comes before its modules, which share its symbols.
  using Key = std::tuple<ModuleKind, std::string, BuildId, std::optional<Inode>>;

  KnownModule& module_of(const std::shared_ptr<const Binary>& binary);
  std::vector<KnownModule*> modules();
  void name_new_places();

  Origin origin_;
  bool names_inlines_;
  std::shared_ptr<symbols::Binaries> binaries_ = std::make_shared<symbols::Binaries>();
  std::vector<KnownModule> fixed_;  // Those that every ModuleCatalog begins with.
  std::map<Key, KnownModule> mapped_;
  size_t written_locations_ = 0;
};

}  // namespace hotline::capture
