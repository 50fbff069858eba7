#include "capture/sampling/live/known_code.h"

#include "symbols/naming.h"

namespace hotline::capture {

KnownCode::KnownCode(Origin origin, bool names_inlines)
    : origin_(std::move(origin)), names_inlines_(names_inlines) {
  const process::ModuleCatalog catalog;
  for (const Module& module : catalog.modules()) fixed_.emplace_back(module);
}

KnownModule& KnownCode::module_of(const std::shared_ptr<const Binary>& binary) {
  const Module& module = binary->module;
  const auto inode = module.build_id.empty() ? module.inode : std::nullopt;
  KnownModule& known =
      mapped_.try_emplace({module.kind, module.path, module.build_id, inode}, module).first->second;
  known.use(binary);
  return known;
}

std::vector<KnownModule*> KnownCode::modules() {
  std::vector<KnownModule*> all;
  all.reserve(fixed_.size() + mapped_.size());
  for (KnownModule& module : fixed_) all.push_back(&module);
  for (auto& [key, module] : mapped_) all.push_back(&module);
  return all;
}

void KnownCode::name_new_places() {
  Profile unnamed;
  Table<ModuleId, KnownModule*> owners;
  for (KnownModule* const module : modules()) {
    if (module->list_unnamed(unnamed)) owners.add(module);
  }
  const auto code_of = [&](ModuleId id) -> const symbols::ModuleCode& {
    return owners[id]->code(*binaries_, origin_);
  };
  Progress progress;
  symbols::name_locations(unnamed, code_of, {.inlines = names_inlines_, .spells_names = false},
                          progress);
  for (const ModuleId id : owners.ids()) owners[id]->take_names(unnamed, id);
}

KnownCode::Numbering KnownCode::write(const Interval& interval, Profile& profile) {
  std::vector<KnownModule*> owners;
  owners.reserve(interval.binaries.size());
  for (const std::shared_ptr<const Binary>& binary : interval.binaries) {
    owners.push_back(binary ? &module_of(binary) : &fixed_[owners.size()]);
  }
  for (uint32_t number = 0; number < interval.places.size(); ++number) {
    owners[interval.places[number].module]->see(interval.places[number], number);
  }
  name_new_places();

  Numbering numbering{std::vector<LocationId>(interval.places.size()),
                      Table<LocationId, LocationId>(written_locations_, LocationId::none())};
  profile.origin = origin_;
  profile.modules.clear();
  profile.locations.clear();
  profile.source_frames.clear();
  KnownModule::Tables tables{profile, numbering.of_place, numbering.of_earlier};
  for (KnownModule* const module : modules()) module->write(tables);
  profile.functions.resize(tables.functions);
  written_locations_ = profile.locations.size();
  return numbering;
}

void KnownCode::forget_unused(const Profile& profile) {
  Table<LocationId, uint8_t> is_used(written_locations_);
  for (const LocationId location : profile.samples.location) is_used[location] = 1;
  for (const StackId stack : profile.samples.stack) {
    for (const LocationId location : profile.stacks[stack]) is_used[location] = 1;
  }
  for (KnownModule* const module : modules()) module->keep_only(is_used);
  std::erase_if(mapped_, [](const auto& entry) { return entry.second.is_empty(); });
}

}  // namespace hotline::capture
