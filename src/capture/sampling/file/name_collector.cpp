#include "capture/sampling/file/name_collector.h"

#include <sys/utsname.h>

#include <algorithm>

#include "symbols/files/identity.h"

namespace hotline::capture {

NameCollector::NameCollector() {
  utsname names{};
  ::uname(&names);
  origin_ = {.host_name = names.nodename,
             .kernel_release = names.release,
             .architecture = kHostArchitecture};
}

void NameCollector::expect_kernel() {
  Module kernel;
  kernel.kind = ModuleKind::Kernel;
  kernel.build_id = symbols::build_id_in_sysfs("/sys/kernel/notes");
  kernel_symbols_.prefetch_kernel(kernel, origin_);
}

void NameCollector::note(RuntimeAddress address, const Process* process, const Process& kernel) {
  const Mapping* mapping = process != nullptr ? process->find(address) : nullptr;
  if (mapping == nullptr) mapping = kernel.find(address);
  if (mapping != nullptr) hits_[mapping->binary].insert(mapping->offset_of(address));
}

void NameCollector::note(const Sample& sample, const Processes& processes) {
  const Process* const process = processes.find(sample.head.pid);
  const auto hit = [&](uint64_t address) { note({address}, process, processes.kernel()); };
  hit(sample.head.ip);
  bool is_return_address = false;
  for (const uint64_t word : sample.callchain) {
    if (word < PERF_CONTEXT_MAX) hit(word - (is_return_address ? 1 : 0));
    is_return_address = word < PERF_CONTEXT_MAX;
  }
  for (size_t i = 0; i < sample.tail.branches.size(); ++i) {
    hit(sample.tail.branches[i].from);
    hit(sample.tail.branches[i].to);
  }
}

void NameCollector::collect(const Processes& processes, ByteWriter& out) {
  if (naming_.valid()) {
    if (naming_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
    out.append(naming_.get().bytes());
  }
  // A JIT compiler's map of its code is whole only once its process has ended.
  Hits due;
  for (auto at = hits_.begin(); at != hits_.end();) {
    const auto entry = at++;
    const Module& module = entry->first->module;
    if (module.kind == ModuleKind::Anonymous && processes.find(module.pid) != nullptr) continue;
    due.insert(hits_.extract(entry));
  }
  if (due.empty()) return;
  list_build_ids(due);
  naming_ = std::async(
      std::launch::async, [this](Hits hits) { return name(std::exchange(hits, {})); },
      std::move(due));
}

void NameCollector::collect_all(ByteWriter& out) {
  if (naming_.valid()) out.append(naming_.get().bytes());
  list_build_ids(hits_);
  out.append(name(std::exchange(hits_, {})).bytes());
}

void NameCollector::list_build_ids(const Hits& hits) {
  const size_t before = build_ids_.size();
  for (const auto& [binary, offsets] : hits) {
    const Module& module = binary->module;
    if (module.build_id.empty() || !listed_.emplace(module.path, module.build_id.hex()).second) {
      continue;
    }
    const uint16_t mode =
        module.privilege == Privilege::Kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER;
    build_ids_.push_back({module.path, module.build_id, mode});
  }
  std::ranges::sort(std::span(build_ids_).subspan(before), {}, &perfdata::BuildIdEntry::path);
}

ByteWriter NameCollector::name(const Hits& hits) {
  std::erase_if(written_, [](const auto& entry) { return entry.first.expired(); });
  std::vector<const Hits::value_type*> in_order;
  for (const auto& entry : hits) in_order.push_back(&entry);
  // The kernel comes before its modules, which share its symbols.
  std::ranges::sort(in_order, {}, [](const auto* entry) {
    return std::tie(entry->first->module.kind, entry->first->module.path);
  });
  ByteWriter out;
  for (const auto* entry : in_order) {
    const auto& [binary, offsets] = *entry;
    const std::vector<RecordedSymbol> symbols = new_symbols(*binary, offsets, written_[binary]);
    if (!binary->has_changed()) notes::write_symbols(out, binary->module, symbols);
  }
  return out;
}

std::vector<RecordedSymbol> NameCollector::new_symbols(const Binary& binary, const Offsets& offsets,
                                                       Offsets& written) {
  const Module& module = binary.module;
  std::optional<symbols::Binaries> jit_map;
  const symbols::ModuleCode* code = binary.code.get();
  if (module.privilege == Privilege::Kernel) code = &kernel_symbols_.of(module, origin_);
  if (module.kind == ModuleKind::Anonymous) code = &jit_map.emplace().of(module, origin_);
  if (code == nullptr) return {};

  std::vector<FileOffset> sorted(offsets.begin(), offsets.end());
  std::ranges::sort(sorted);
  std::vector<RecordedSymbol> symbols;
  FileOffset named_until{0};
  for (const FileOffset offset : sorted) {
    if (offset < named_until) continue;
    std::optional<symbols::CodeSymbol> found = code->symbol_at(offset);
    if (!found) continue;
    named_until = found->same_until;
    if (written.insert(found->start).second) {
      symbols.push_back({found->start, found->size, std::move(found->symbol)});
    }
  }
  return symbols;
}

}  // namespace hotline::capture
