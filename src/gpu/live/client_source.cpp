#include "gpu/live/client_source.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "gpu/live/cards.h"
#include "gpu/live/descriptor_search.h"
#include "gpu/live/fdinfo.h"
#include "gpu/live/process_loads.h"

namespace hotline::gpu::live {
namespace {

// Duplicated, inherited and passed descriptors are all one client.
struct ClientKey {
  std::string device;
  std::optional<uint64_t> id;
  OpenDescriptor unless_id;  // A client without an id is known by its descriptor.

  auto operator<=>(const ClientKey&) const = default;
};

struct Client {
  std::vector<OpenDescriptor> holders;  // It is read through the first, and counted as that one's.
  Process process;
  ClientUse use;
  bool was_working = false;
};

struct ProcessBusy {
  double percent = 0;
  bool has_worked = false;
};

// What one poll has found on a device.
struct DeviceSums {
  std::map<std::string, double> busy;
  std::map<std::string, double> megahertz;
  std::map<std::pair<Process, std::string>, ProcessBusy> process_busy;
  std::map<std::pair<Process, std::string>, double> process_memory;
  // A client came or went with work that cannot be placed in time, or its GPU's clock wrapped.
  bool is_incomplete = false;
};

// This runs for each client in each poll, so it makes half the system calls of System::text.
std::optional<ClientUse> read_use(const host::System& system, OpenDescriptor holder) {
  const std::string path = system.path(fmt::format("/proc/{}/fdinfo/{}", holder.pid, holder.fd));
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
  char text[16 << 10];  // Ten times the longest that a driver writes.
  const ssize_t size = file ? ::read(file.get(), text, sizeof text) : -1;
  return size > 0 ? parse_fdinfo({text, static_cast<size_t>(size)}) : std::nullopt;
}

bool has_worked(const ClientUse& use) {
  return std::ranges::any_of(use.engines,
                             [](const auto& engine) { return engine.second.work() > 0; });
}

class ClientSource : public Source {
 public:
  ClientSource(const host::System& system, ClientSourceOptions options)
      : system_(system),
        options_(std::move(options)),
        sees_every_process_(sees_every_process(system)),
        search_(system) {}

  void read(const Poll& poll, Tracks& tracks) override {
    if (poll.is_first()) start_ = poll.end;
    std::map<std::string, DeviceSums> devices;
    for (auto entry = clients_.begin(); entry != clients_.end();) {
      auto& [key, client] = *entry;
      DeviceSums& sums = devices[key.device];
      if (std::optional<ClientUse> use = look_again(key, client)) {
        add_use(poll, client, *use, sums);
        ++entry;
      } else {
        sums.is_incomplete |= client.was_working;
        entry = clients_.erase(entry);
      }
    }
    for (const OpenDescriptor holder : search_.advance(poll.end - poll.begin))
      adopt(holder, devices);
    if (poll.is_first()) return;
    for (const auto& [device, engines] : engines_) devices.try_emplace(device);
    for (const auto& [device, sums] : devices) write(poll, device, sums, tracks);
    loads_.forget_old(poll.end);
  }

 private:
  std::optional<std::pair<ClientKey, ClientUse>> look(OpenDescriptor holder) const {
    std::optional<ClientUse> use = read_use(system_, holder);
    if (!use) return std::nullopt;
    ClientKey key{device_name(use->driver, use->pci_address), use->id,
                  use->id ? OpenDescriptor() : holder};
    if (options_.not_counting.contains(key.device)) use->engines.clear();
    return std::pair(std::move(key), std::move(*use));
  }

  Process process_of(int32_t pid) const {
    return {pid, system_.text(fmt::format("/proc/{}/comm", pid)).value_or("")};
  }

  std::optional<ClientUse> look_again(const ClientKey& key, Client& client) {
    for (; !client.holders.empty(); client.holders.erase(client.holders.begin())) {
      const OpenDescriptor holder = client.holders.front();
      if (auto seen = look(holder); seen && seen->first == key) {
        if (holder.pid != client.process.pid) client.process = process_of(holder.pid);
        return std::move(seen->second);
      }
    }
    return std::nullopt;
  }

  void adopt(OpenDescriptor holder, std::map<std::string, DeviceSums>& devices) {
    auto seen = look(holder);
    if (!seen) return;
    const auto [entry, is_new] = clients_.try_emplace(seen->first);
    Client& client = entry->second;
    if (std::ranges::find(client.holders, holder) == client.holders.end())
      client.holders.push_back(holder);
    if (!is_new) return;
    client.process = process_of(holder.pid);
    client.use = std::move(seen->second);
    devices[entry->first.device].is_incomplete |= has_worked(client.use);
  }

  static void add_use(const Poll& poll, Client& client, const ClientUse& use, DeviceSums& sums) {
    client.was_working = false;
    for (const auto& [name, engine] : use.engines) {
      // amdgpu lists an engine only once it has worked, so a new one starts from zero.
      EngineUse& before = client.use.engines[name];
      if (const auto busy = busy_percent(before, engine, poll.end - poll.begin)) {
        sums.busy[name] += *busy;
        ProcessBusy& of_process = sums.process_busy[{client.process, name}];
        of_process.percent += *busy;
        of_process.has_worked |= engine.work() > 0;
        client.was_working |= *busy > 0;
      } else if (engine.total_cycles < before.total_cycles) {
        sums.is_incomplete = true;
      }
      if (engine.current_hz) sums.megahertz[name] = static_cast<double>(*engine.current_hz) / 1e6;
      // A total may step back for a while; the highest one seen stays the baseline.
      if (engine.work() >= before.work()) before = engine;
      before.total_cycles = engine.total_cycles;
    }
    for (const auto& [name, region] : use.regions) {
      const uint64_t bytes = region.resident_bytes.value_or(region.total_bytes.value_or(0));
      if (bytes == 0) continue;
      const std::string label = fmt::format("{}{} {}", name, name == "memory" ? "" : " memory",
                                            region.resident_bytes ? "resident" : "total");
      sums.process_memory[{client.process, label}] += static_cast<double>(bytes) / kMebibyte;
    }
  }

  void write(const Poll& poll, const std::string& device, const DeviceSums& sums, Tracks& tracks) {
    const bool is_summed = !options_.measured_elsewhere.contains(device);
    const std::string shown_name =
        is_summed && !sees_every_process_ ? device + " (own processes only)" : device;
    if (is_summed) write_load(poll, device, shown_name, sums, tracks);
    for (const auto& [subject, busy] : sums.process_busy) {
      loads_.add({shown_name, subject.second + " busy", "%", SeriesRole::EngineBusy, subject.first},
                 poll.reading(std::min(busy.percent, 100.0)), busy.has_worked, tracks);
    }
    for (const auto& [engine, megahertz] : sums.megahertz) {
      tracks.add({device, engine + " frequency", "MHz"}, poll.reading(megahertz));
    }
    if (!poll.details_begin) return;
    for (const auto& [subject, mebibytes] : sums.process_memory) {
      tracks.add(
          {shown_name, subject.second, "MiB", SeriesRole::Other, subject.first, poll.detail_period},
          poll.detail(mebibytes));
    }
  }

  void write_load(const Poll& poll, const std::string& device, const std::string& shown_name,
                  const DeviceSums& sums, Tracks& tracks) {
    const auto quantity = [&](const std::string& engine) {
      return Quantity{shown_name, engine + " busy", "%", SeriesRole::EngineBusy};
    };
    std::set<std::string>& engines = engines_[device];
    const Time known_until =
        std::min(poll.begin, first_doubt_.contains(device) ? first_doubt_[device] : poll.begin);
    for (const auto& [engine, busy] : sums.busy) {
      // Until now, no client had the engine in use.
      if (engines.insert(engine).second && known_until > start_) {
        tracks.add(quantity(engine), {start_, known_until, 0});
      }
    }
    if (sums.is_incomplete) {
      first_doubt_.try_emplace(device, poll.begin);
      return;
    }
    for (const std::string& engine : engines) {
      const auto busy = sums.busy.find(engine);
      tracks.add(quantity(engine),
                 poll.reading(busy == sums.busy.end() ? 0 : std::min(busy->second, 100.0)));
    }
  }

  host::System system_;
  ClientSourceOptions options_;
  bool sees_every_process_;
  DescriptorSearch search_;
  ProcessLoads loads_;
  Time start_ = 0;
  std::map<ClientKey, Client> clients_;
  std::map<std::string, std::set<std::string>> engines_;  // Of each device, as seen so far.
  std::map<std::string, Time> first_doubt_;
};

}  // namespace

// Reading this link takes the same right as reading fdinfo. Its number is PROC_PID_INIT_INO.
bool sees_every_process(const host::System& system) {
  std::error_code forbidden;
  return std::filesystem::read_symlink(system.path("/proc/1/ns/pid"), forbidden) ==
         "pid:[4026531836]";
}

std::unique_ptr<Source> make_client_source(const host::System& system,
                                           ClientSourceOptions options) {
  return std::make_unique<ClientSource>(system, std::move(options));
}

std::vector<std::string> devices_of_clients(const host::System& system) {
  std::set<std::string> names;
  for (const OpenDescriptor holder : DescriptorSearch(system).advance(0)) {
    if (const auto use = read_use(system, holder))
      names.insert(device_name(use->driver, use->pci_address));
  }
  return {names.begin(), names.end()};
}

}  // namespace hotline::gpu::live
