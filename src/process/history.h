// Every thread's name and every process's mappings at every moment of a recording. It is built by
// replaying the changes in order, and is then read from many threads.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <deque>
#include <string>
#include <vector>

#include "process/address_space.h"
#include "process/module_catalog.h"
#include "profile/samples.h"

namespace hotline::process {

// The moments for which an answer holds.
struct Validity {
  Moment first = 0;
  Moment last = UINT64_MAX;

  bool contains(Moment moment) const { return moment >= first && moment <= last; }
};

// One version of an address space. An address resolves alike in all views with the same id.
struct View {
  const AddressSpace* space = nullptr;
  uint32_t version = 0;
  uint32_t id = 0;

  Region find(RuntimeAddress address) const { return space->find(address, version); }
};

using NameId = Id<struct NameTag>;

// A Thread, without its strings.
struct ThreadKey {
  int32_t pid = -1;
  int32_t tid = -1;
  NameId name = NameId::none();
  NameId process_name = NameId::none();

  uint64_t rough_order() const { return int64_t{pid} - INT32_MIN; }
  auto operator<=>(const ThreadKey&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, ThreadKey key) {  // NOLINT(readability-identifier-naming)
    return Hash::combine(std::move(hash), key.pid, key.tid, key.name, key.process_name);
  }
};

// All that is needed to resolve a thread's samples for a while.
struct TaskState {
  Validity validity;
  ThreadKey thread;
  View user;
  View kernel;
};

class History {
 public:
  explicit History(Architecture machine);

  void apply(Moment moment, const TaskChange& change);
  void add_kernel_symbol(Moment moment, const Mapped& symbol);
  // Call between the last change and the first question.
  void seal();

  TaskState state_of(TaskIds task, Moment moment) const;
  Thread describe(const ThreadKey& key) const;

  ModuleCatalog& catalog() { return catalog_; }
  const Table<ModuleId, Module>& modules() const { return catalog_.modules(); }
  const Table<ImageId, Placement>& images() const { return images_; }

 private:
  // Each value holds from its moment until the next one's.
  template <typename Value>
  struct Changes {
    std::vector<Moment> moments;
    std::vector<Value> values;

    void add(Moment moment, Value value) {
      moments.push_back(moment);
      values.push_back(value);
    }
  };
  struct Space {
    AddressSpace mappings;
    uint32_t first_view = 0;
  };

  void map(Moment moment, const Mapped& mapped);
  void rename(Moment moment, int32_t tid, NameId name);
  void fork(Moment moment, const Forked& forked);
  Space& begin_process(Moment moment, int32_t pid);
  Space& current_space(int32_t pid);
  ImageId image_of(Placement placement);
  NameId name_of(int32_t tid, Moment moment, Validity& validity) const;
  static View view_of(const Space& space, Moment moment, Validity& validity);

  ModuleCatalog catalog_;
  Table<ImageId, Placement> images_;
  absl::flat_hash_map<std::pair<ModuleId, uint64_t>, ImageId> image_ids_;
  Table<NameId, std::string> names_;
  absl::flat_hash_map<std::string, NameId> name_ids_;
  absl::flat_hash_map<int32_t, Changes<NameId>> names_by_tid_;
  std::deque<Space> spaces_;  // The kernel's, an empty one, and then one for each process.
  absl::flat_hash_map<int32_t, Changes<Space*>> spaces_by_pid_;
};

}  // namespace hotline::process
