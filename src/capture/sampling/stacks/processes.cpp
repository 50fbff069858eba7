#include "capture/sampling/stacks/processes.h"

namespace hotline::capture {

const Mapping* Process::find(RuntimeAddress address) const {
  const auto found = mappings_by_end_.upper_bound(address);
  if (found == mappings_by_end_.end() || found->second.start > address) return nullptr;
  return &found->second;
}

std::optional<unwind::CodeRange> Process::code_at(RuntimeAddress address) const {
  const Mapping* const mapping = find(address);
  if (mapping == nullptr) return std::nullopt;
  const Binary& binary = *mapping->binary;
  return unwind::CodeRange{.start = mapping->start,
                           .size = mapping->end - mapping->start,
                           .offset = mapping->offset_of(mapping->start),
                           .rules = binary.rules ? &*binary.rules : nullptr,
                           .is_vdso = binary.module.kind == ModuleKind::Vdso};
}

void Process::unmap(RuntimeAddress start, RuntimeAddress end) {
  auto at = mappings_by_end_.upper_bound(start);
  while (at != mappings_by_end_.end() && at->second.start < end) {
    Mapping& old = at->second;
    if (old.start < start) {
      Mapping below = old;
      below.end = start;
      mappings_by_end_.emplace(start, std::move(below));
    }
    if (old.end > end) {
      old.start = end;
      return;
    }
    at = mappings_by_end_.erase(at);
  }
}

void Processes::apply(const TaskChange& change) {
  std::visit([this](const auto& one) { this->on(one); }, change);
}

const Process* Processes::find(int32_t pid) const {
  const auto found = processes_.find(pid);
  return found == processes_.end() ? nullptr : &found->second;
}

void Processes::on(const Mapped& mapped) {
  const RuntimeAddress end = mapped.start + mapped.size;
  if (end <= mapped.start) return;
  Process& process = mapped.privilege == Privilege::Kernel ? kernel_ : processes_[mapped.task.pid];
  process.unmap(mapped.start, end);
  if (!mapped.is_code) return;
  if (PlacedBinary placed = binaries_.place(mapped); placed.binary) {
    process.mappings_by_end_.emplace(end, Mapping{std::move(placed), mapped.start, end});
  }
}

void Processes::on(const Renamed& renamed) {
  Process& process = processes_[renamed.task.pid];
  if (renamed.by_exec) process = {};
  process.threads_.insert(renamed.task.tid);
}

void Processes::on(const Forked& forked) {
  Process& process = processes_[forked.task.pid];
  if (forked.task.pid != forked.parent.pid) {
    process = {};
    if (const Process* parent = find(forked.parent.pid)) {
      process.mappings_by_end_ = parent->mappings_by_end_;
    }
  }
  process.threads_.insert(forked.task.tid);
}

void Processes::on(const Exited& exited) {
  const auto found = processes_.find(exited.task.pid);
  if (found == processes_.end()) return;
  found->second.threads_.erase(exited.task.tid);
  if (found->second.threads_.empty()) processes_.erase(found);
}

}  // namespace hotline::capture
