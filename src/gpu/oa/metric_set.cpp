#include "gpu/oa/metric_set.h"

#include <algorithm>
#include <filesystem>
#include <pugixml.hpp>

#include "base/error.h"
#include "base/file.h"

namespace hotline::gpu::oa {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxCounters = 1024;  // Intel's largest sets have 70.

// IGT has files of one name for each driver: the device's own come first.
std::vector<fs::path> files_under(const fs::path& folder, Driver driver) {
  std::vector<std::pair<bool, fs::path>> ranked;
  std::error_code error;
  for (fs::recursive_directory_iterator
           entry(folder, fs::directory_options::skip_permission_denied, error),
       end;
       !error && entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (name.starts_with('.')) entry.disable_recursion_pending();
    if (!name.starts_with("oa-") || !name.ends_with(".xml")) continue;
    const fs::path inside = entry->path().lexically_relative(folder);
    const bool is_for_xe = std::find(inside.begin(), inside.end(), "xe") != inside.end();
    ranked.emplace_back(is_for_xe != (driver == Driver::Xe), entry->path());
  }
  std::ranges::sort(ranked);
  std::vector<fs::path> files;
  files.reserve(ranked.size());
  for (auto& [rank, path] : ranked) files.push_back(std::move(path));
  return files;
}

std::vector<fs::path> definition_files(Driver driver, const std::string& user_folder) {
  std::vector<fs::path> files;
  if (!user_folder.empty()) {
    files = files_under(user_folder, driver);
    if (files.empty()) fail("{} is not a folder with oa-*.xml files", user_folder);
  }
  std::error_code error;
  const fs::path home = fs::read_symlink("/proc/self/exe", error).parent_path();
  if (error) return files;
  for (const char* const relative : {"oa-metrics", "../share/hotline/oa-metrics"}) {
    std::ranges::move(files_under(home / relative, driver), std::back_inserter(files));
  }
  return files;
}

bool is_for_platform(const fs::path& file, const Platform& platform) {
  return file.filename() == fmt::format("oa-{}.xml", platform.metrics);
}

FileBytes bytes_of(const fs::path& path) {
  const Descriptor file = open_regular_file(path);
  if (!file) fail_errno("cannot open", path.string());
  return FileBytes::of_descriptor(file.get(), path.string());
}

pugi::xml_document parse(std::string_view text, const fs::path& path) {
  pugi::xml_document document;
  if (const auto result = document.load_buffer(std::to_address(text.begin()), text.size());
      !result) {
    fail("{} is not valid XML at byte {}: {}", path.string(), result.offset, result.description());
  }
  return document;
}

MetricSet read_set(const pugi::xml_node& node) {
  const auto text = [](const pugi::xml_node& from, const char* name) {
    return std::string(from.attribute(name).value());
  };
  MetricSet set{text(node, "symbol_name"), text(node, "name"), text(node, "hw_config_guid"),
                text(node, "oa_format").starts_with("128B_MPEC8")};
  for (const pugi::xml_node& counter : node.children("counter")) {
    if (set.counters.size() == kMaxCounters)
      fail("the metric set {} has more than {} counters", set.symbol, kMaxCounters);
    const std::string type = text(counter, "data_type");
    set.counters.push_back(
        {text(counter, "symbol_name"), text(counter, "name"), text(counter, "description"),
         text(counter, "units"),
         type == "float" || type == "double" ? formula::Type::Real : formula::Type::Integer,
         text(counter, "equation"), text(counter, "availability")});
  }
  for (const pugi::xml_node& config : node.children("register_config")) {
    RegisterList& list = set.registers.emplace_back(
        RegisterList{text(config, "type"), text(config, "availability")});
    for (const pugi::xml_node& write : config.children("register")) {
      list.addresses_and_values.push_back(write.attribute("address").as_uint());
      list.addresses_and_values.push_back(write.attribute("value").as_uint());
    }
  }
  return set;
}

// With `any_guid`, the symbol alone decides.
std::optional<MetricSet> find_set(const fs::path& path, const Device& device, bool any_guid) {
  const FileBytes file = bytes_of(path);
  if (!any_guid && file.text().find(device.set_guid()) == std::string_view::npos)
    return std::nullopt;
  const pugi::xml_document document = parse(file.text(), path);
  for (const pugi::xml_node& node : document.document_element().children("set")) {
    if (node.attribute("symbol_name").value() == device.set_symbol() &&
        (any_guid || node.attribute("hw_config_guid").value() == device.set_guid())) {
      return read_set(node);
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<MetricSet> find_recorded_set(const Device& device, const std::string& user_folder) {
  const std::vector<fs::path> files = definition_files(device.driver, user_folder);
  const auto search = [&](bool own_platform, bool any_guid) -> std::optional<MetricSet> {
    for (const fs::path& file : files) {
      if (is_for_platform(file, device.platform) != own_platform) continue;
      if (auto set = find_set(file, device, any_guid)) return set;
    }
    return std::nullopt;
  };
  std::optional<MetricSet> set = search(true, false);
  if (!set) set = search(true, true);
  // A GUID also finds the file of a platform that our table lacks.
  if (!set) set = search(false, false);
  return set;
}

std::vector<MetricSet> platform_sets(const Device& device, const std::string& user_folder) {
  std::vector<MetricSet> sets;
  for (const fs::path& file : definition_files(device.driver, user_folder)) {
    if (!is_for_platform(file, device.platform)) continue;
    const pugi::xml_document document = parse(bytes_of(file).text(), file);
    for (const pugi::xml_node& node : document.document_element().children("set")) {
      MetricSet set = read_set(node);
      if (std::ranges::find(sets, set.symbol, &MetricSet::symbol) == sets.end())
        sets.push_back(std::move(set));
    }
  }
  return sets;
}

}  // namespace hotline::gpu::oa
