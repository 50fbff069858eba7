#include "capture/sampling/live/known_module.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "binary/demangle.h"
#include "symbols/module_names.h"

namespace hotline::capture {

const symbols::ModuleCode& KnownModule::code(symbols::Binaries& kernels, const Origin& origin) {
  if (binary_ && binary_->code && !binary_->has_changed()) return *binary_->code;
  if (module_.privilege != Privilege::User) return kernels.of(module_, origin);
  // A JIT compiler's map keeps growing, so it is read afresh.
  if (!finder_ || module_.kind == ModuleKind::Anonymous) {
    finder_ = std::make_unique<symbols::Binaries>();
  }
  return finder_->of(module_, origin);
}

void KnownModule::add_seen_places() {
  std::ranges::sort(seen_, {}, &Seen::key);
  const size_t known = places_.size();
  size_t at = 0;
  for (const Seen& seen : seen_) {
    while (at < known && places_[at].key < seen.key) ++at;
    const bool is_known = at < known && places_[at].key == seen.key;
    const bool repeats = places_.size() > known && places_.back().key == seen.key;
    if (!is_known && !repeats) places_.push_back({seen.key});
  }
  std::ranges::inplace_merge(places_, places_.begin() + known, {}, &KnownPlace::key);
}

bool KnownModule::list_unnamed(Profile& unnamed) {
  if (seen_.empty()) return false;
  add_seen_places();
  // A JIT compiler may have named an address since, or have put other code there.
  const bool names_anew = module_.kind == ModuleKind::Anonymous;
  if (names_anew) module_.problem.clear();
  const size_t before = unnamed.locations.size();
  for (KnownPlace& place : places_) {
    if (names_anew) place.function = nullptr;
    if (place.function != nullptr) continue;
    unnamed.locations.add({.offset = place.key.offset,
                           .module = ModuleId::at(unnamed.modules.size()),
                           .is_return_address = place.key.is_return_address});
  }
  if (unnamed.locations.size() == before) return false;
  unnamed.modules.add(module_);
  return true;
}

void KnownModule::take_names(const Profile& named, ModuleId id) {
  module_.problem = named.modules[id].problem;
  std::vector<KnownFunction*> added;
  absl::flat_hash_map<FunctionId, KnownFunction*> by_id;
  const auto known_as = [&](FunctionId found) {
    KnownFunction*& known = by_id[found];
    if (known != nullptr) return known;
    const Function& function = named.functions[found];
    const auto [entry, is_new] =
        functions_.try_emplace({function.start, function.size, function.name});
    known = &entry->second;
    if (is_new) known->function = function;
    if (is_new && function.kind == FunctionKind::Symbol) added.push_back(known);
    return known;
  };
  auto location = std::ranges::lower_bound(named.locations, id, {}, &Location::module);
  for (KnownPlace& place : places_) {
    if (place.function != nullptr) continue;
    place.follows_call = location->is_return_address;
    place.function = known_as(location->function);
    place.inlined.clear();
    for (const SourceFrame& frame : named.source_frames_of(*location++)) {
      place.inlined.push_back(known_as(frame.function));
    }
    if (!place.inlined.empty()) place.inlined.pop_back();  // That is the real function.
  }
  spell(added);
}

// Along with their overloads, whose names may need parameters now.
void KnownModule::spell(std::span<KnownFunction* const> added) {
  absl::flat_hash_set<size_t> names;
  for (KnownFunction* const known : added) {
    known->plain_name = absl::HashOf(binary::demangle(known->function.name));
    names.insert(known->plain_name);
  }
  if (names.empty()) return;
  std::vector<KnownFunction*> owners;
  std::vector<Function> functions;
  for (auto& [key, known] : functions_) {
    if (!names.contains(known.plain_name)) continue;
    owners.push_back(&known);
    Function& function = functions.emplace_back(std::move(known.function));
    if (!function.symbol.empty()) function.name = std::exchange(function.symbol, {});
  }
  symbols::spell_names(functions);
  for (size_t i = 0; i < owners.size(); ++i) owners[i]->function = std::move(functions[i]);
}

FunctionId KnownModule::write(KnownFunction& function, ModuleId module, Tables& tables) const {
  if (std::exchange(function.written_in, writings_) == writings_) return function.id;
  Table<FunctionId, Function>& functions = tables.profile.functions;
  function.id = FunctionId::at(tables.functions++);
  if (functions.size() < tables.functions) functions.emplace_back();
  functions[function.id] = function.function;
  functions[function.id].module = module;
  return function.id;
}

void KnownModule::write(Tables& tables) {
  Profile& profile = tables.profile;
  const ModuleId module = profile.modules.add(module_);
  ++writings_;
  auto seen = seen_.begin();
  for (KnownPlace& place : places_) {
    const FunctionId function = write(*place.function, module, tables);
    const auto first_frame = static_cast<uint32_t>(profile.source_frames.size());
    for (KnownFunction* const inlined : place.inlined) {
      profile.source_frames.push_back({write(*inlined, module, tables)});
    }
    if (!place.inlined.empty()) profile.source_frames.push_back({function});
    const LocationId id = profile.locations.add(
        {.offset = place.key.offset,
         .module = module,
         .function = function,
         .first_source_frame = first_frame,
         .source_frame_count = static_cast<uint16_t>(profile.source_frames.size() - first_frame),
         .is_return_address = place.follows_call});
    if (place.id.valid()) tables.of_earlier[place.id] = id;
    place.id = id;
    for (; seen != seen_.end() && seen->key == place.key; ++seen)
      tables.of_place[seen->number] = id;
  }
  seen_.clear();
}

void KnownModule::keep_only(const Table<LocationId, uint8_t>& is_used) {
  absl::erase_if(functions_,
                 [this](const auto& entry) { return entry.second.written_in != writings_; });
  std::erase_if(places_, [&](const KnownPlace& place) { return is_used[place.id] == 0; });
}

}  // namespace hotline::capture
