#include "symbols/naming.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

#include "base/parallel.h"
#include "symbols/module_names.h"

namespace hotline::symbols {
namespace {

struct Job {
  Module* module;
  std::span<Location> locations;
  const ModuleCode* code = nullptr;
  ModuleNames names;
};

bool is_in_kernel(const Module& module) {
  return module.kind == ModuleKind::Kernel || module.kind == ModuleKind::KernelModule;
}

std::vector<Job> split_by_module(Profile& profile) {
  std::vector<Job> jobs;
  for (std::span<Location> rest = profile.locations; !rest.empty();) {
    const ModuleId module = rest.front().module;
    const auto end = std::ranges::upper_bound(rest, module, {}, &Location::module);
    jobs.push_back({&profile.modules[module], {rest.begin(), end}});
    rest = {end, rest.end()};
  }
  return jobs;
}

// The longest first, but the kernel last: its symbols are being read in the background.
std::vector<Job*> in_working_order(std::vector<Job>& jobs) {
  std::vector<Job*> order;
  order.reserve(jobs.size());
  for (Job& job : jobs) order.push_back(&job);
  std::ranges::stable_sort(order, std::greater(), [](const Job* job) {
    return is_in_kernel(*job->module) ? 0 : job->locations.size();
  });
  return order;
}

bool has_function(std::span<const Job> jobs, std::string_view name) {
  return std::ranges::any_of(jobs, [&](const Job& job) {
    return std::ranges::find(job.names.functions, name, &Function::name) !=
           job.names.functions.end();
  });
}

// Moves one module's tables to the end of the profile's.
void append(Job& job, Profile& profile,
            absl::flat_hash_map<std::string_view, SourceFileId>& file_ids) {
  const auto first_function = static_cast<uint32_t>(profile.functions.size());
  const auto first_frame = static_cast<uint32_t>(profile.source_frames.size());
  std::vector<SourceFileId> files;
  for (const std::string_view path : job.names.source_files) {
    const auto [known, is_new] = file_ids.try_emplace(path);
    if (is_new) known->second = profile.source_files.add(std::string(path));
    files.push_back(known->second);
  }
  for (SourceFrame frame : job.names.source_frames) {
    frame.function.value += first_function;
    if (frame.file.valid()) frame.file = files[frame.file.value];
    profile.source_frames.push_back(frame);
  }
  for (Location& location : job.locations) {
    location.function.value += first_function;
    location.first_source_frame += first_frame;
  }
  std::ranges::move(job.names.functions, std::back_inserter(profile.functions));
  if (!job.names.problem.empty()) job.module->problem = std::move(job.names.problem);
}

}  // namespace

void name_locations(Profile& profile, Binaries& binaries, NamingOptions options,
                    Progress& progress) {
  bool knows_kernels = false;
  const auto code_of = [&](ModuleId id) -> const ModuleCode& {
    // A kernel module is looked up in its kernel's symbols, so kernels come first.
    if (is_in_kernel(profile.modules[id]) && !std::exchange(knows_kernels, true)) {
      for (const Module& module : profile.modules) {
        if (module.kind == ModuleKind::Kernel) binaries.of(module, profile.origin);
      }
    }
    return binaries.of(profile.modules[id], profile.origin);
  };
  name_locations(profile, code_of, options, progress);
}

void name_locations(Profile& profile, FunctionRef<const ModuleCode&(ModuleId)> code_of,
                    NamingOptions options, Progress& progress) {
  progress.stage("naming functions", profile.locations.size());
  std::vector<Job> jobs = split_by_module(profile);
  for (Job& job : jobs) job.code = &code_of(job.locations.front().module);

  const std::vector<Job*> order = in_working_order(jobs);
  const auto name_all = [&](std::span<Job* const> some, bool needs_code) {
    parallel_for(some.size(), [&](size_t index) {
      Job& job = *some[index];
      const bool is_useless = needs_code && !job.code->may_have_code();
      const ModuleCode nameless(is_useless ? *job.module : Module());
      job.names =
          name_module(*job.module, is_useless ? nameless : *job.code, job.locations, options);
      progress.advance(job.locations.size());
    });
  };
  const auto kernel =
      options.sought_code.empty()
          ? order.end()
          : std::ranges::find_if(order, [](const Job* job) { return is_in_kernel(*job->module); });
  name_all({order.begin(), kernel}, false);
  name_all({kernel, order.end()}, kernel != order.end() && has_function(jobs, options.sought_code));

  size_t functions = profile.functions.size();
  for (const Job& job : jobs) functions += job.names.functions.size();
  profile.functions.reserve(functions);
  absl::flat_hash_map<std::string_view, SourceFileId> file_ids;
  for (Job& job : jobs) append(job, profile, file_ids);
}

}  // namespace hotline::symbols
