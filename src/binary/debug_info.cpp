#include "binary/debug_info.h"

#include <algorithm>
#include <list>
#include <mutex>

#include "base/parallel.h"
#include "binary/dwarf/unit_index.h"
#include "binary/dwarf/unit_reader.h"

namespace hotline::binary {
namespace {

// Lends each busy thread a reader of its own. They all stay, since their text is handed out.
class ReaderPool {
 public:
  ReaderPool(const ElfFile& binary, const ElfFile& file, const ElfFile* shared_file)
      : sections_(read_dwarf_sections(file)), split_files_({file.path(), binary.path()}) {
    if (file.is_relocatable()) relocate(file, sections_, relocated_);
    if (shared_file != nullptr)
      shared_ = std::make_unique<DwarfSections>(read_dwarf_sections(*shared_file));
  }

  template <typename Job>
  auto lend(Job job) {
    std::unique_lock lock(mutex_);
    if (idle_.empty())
      idle_.push_back(&readers_.emplace_back(sections_, shared_.get(), split_files_));
    UnitReader* const reader = idle_.back();
    idle_.pop_back();
    lock.unlock();
    auto result = job(*reader);
    lock.lock();
    idle_.push_back(reader);
    return result;
  }

 private:
  DwarfSections sections_;
  std::deque<std::vector<std::byte>> relocated_;
  std::unique_ptr<DwarfSections> shared_;
  SplitFiles split_files_;
  std::mutex mutex_;
  std::list<UnitReader> readers_;
  std::vector<UnitReader*> idle_;
};

struct Query {
  uint64_t unit;
  ElfAddress address;
  size_t index;

  auto operator<=>(const Query&) const = default;
};

}  // namespace

struct DebugInfo::State {
  State(const ElfFile& binary, const ElfFile& file, const ElfFile* shared_file)
      : shift(file.is_relocatable() ? kRelocatedText : 0),
        readers(binary, file, shared_file),
        units(readers.lend([](UnitReader& reader) { return UnitIndex(reader.handle()); })) {}

  uint64_t shift;
  ReaderPool readers;
  UnitIndex units;
};

DebugInfo::DebugInfo(const ElfFile& binary, const ElfFile& file, const ElfFile* shared_file)
    : state_(std::make_unique<State>(binary, file, shared_file)) {}

DebugInfo::~DebugInfo() = default;

std::vector<InlineChain> DebugInfo::chains_at(std::span<const ElfAddress> addresses) const {
  std::vector<Query> queries;
  for (size_t index = 0; index < addresses.size(); ++index) {
    const ElfAddress address = addresses[index] + state_->shift;
    if (const auto unit = state_->units.unit_at(address))
      queries.push_back({*unit, address, index});
  }
  std::ranges::sort(queries);
  std::vector<std::span<const Query>> by_unit;
  for (auto first = queries.begin(); first != queries.end(); first += by_unit.back().size()) {
    by_unit.emplace_back(
        first, std::ranges::upper_bound(first, queries.end(), first->unit, {}, &Query::unit));
  }
  std::ranges::stable_sort(by_unit, std::greater(), &std::span<const Query>::size);

  std::vector<InlineChain> chains(addresses.size());
  parallel_for(by_unit.size(), [&](size_t job) {
    const std::span<const Query> asked = by_unit[job];
    std::vector<ElfAddress> sorted(asked.size());
    std::ranges::transform(asked, sorted.begin(), &Query::address);
    std::vector<InlineChain> found = state_->readers.lend(
        [&](UnitReader& reader) { return reader.read(asked.front().unit, sorted); });
    for (size_t at = 0; at < asked.size(); ++at) chains[asked[at].index] = std::move(found[at]);
  });
  return chains;
}

}  // namespace hotline::binary
