#include "html/run_json.h"

#include <absl/strings/str_join.h>

#include <algorithm>

#include "base/counted.h"
#include "base/json_arrays.h"
#include "html/series_json.h"
#include "profile/seconds.h"

namespace hotline::html {
namespace {

std::string joined(std::span<const std::string> words, const char* separator) {
  std::vector<std::string> given(words.begin(), words.end());
  std::erase(given, "");
  return absl::StrJoin(given, separator);
}

void write_facts(JsonWriter& json, const Origin& origin) {
  const size_t cpus = origin.cpus.size();
  const std::string processor[] = {origin.cpu_model, cpus == 0 ? "" : counted(cpus, "CPU")};
  const std::string machine[] = {
      origin.host_name, origin.kernel_release.empty() ? "" : "Linux " + origin.kernel_release};
  std::vector<std::pair<std::string_view, std::string>> facts = {
      {"Command", joined(origin.command, " ")},
      {"Machine", joined(machine, ", ")},
      {"Processor", joined(processor, ", ")},
  };
  std::erase_if(facts, [](const auto& fact) { return fact.second.empty(); });
  write_objects(json, "facts", facts, [&](const auto& fact) {
    json.field("name", fact.first);
    json.field("text", fact.second);
  });
}

void write_totals(JsonWriter& json, const PageContent& content, const analysis::EventSet& set,
                  const FunctionNumbers& numbers) {
  const Table<FunctionId, uint64_t> totals =
      analysis::function_totals(content.profile, set, content.view);
  write_values(json, "totals", numbers.functions(),
               [&](FunctionId function) { return function.valid() ? totals[function] : 0; });
}

void write_measures(JsonWriter& json, const PageContent& content, bool is_folded,
                    const FunctionNumbers& numbers) {
  write_objects(json, "measures", content.tracks.sets(), [&](const analysis::EventSet& set) {
    const Event& event = content.profile.events[set.events.front()];
    json.field("name", set.name);
    json.field("isTime", event.unit == EventUnit::Nanoseconds);
    json.field("isWaiting", event.is_waiting);
    json.field("loadIsTime", analysis::sampled_time(event, 1).has_value());
    if (is_folded) write_totals(json, content, set, numbers);
  });
}

void write_threads(JsonWriter& json, const PageContent& content) {
  write_objects(json, "threads", content.tracks.threads(), [&](ThreadId id) {
    const Thread& thread = content.profile.threads[id];
    json.field("pid", thread.pid);
    json.field("tid", thread.tid);
    json.field("name", thread.name);
    json.field("process", thread.process_name.empty() ? thread.name : thread.process_name);
  });
}

// Module 0 is for the stand-in for rare calls.
void write_functions(JsonWriter& json, const Profile& profile, const FunctionNumbers& numbers) {
  const Module no_module;
  std::vector<const Module*> modules = {&no_module};
  Table<ModuleId, size_t> number_of(profile.modules.size());
  json.field("rareCalls", FunctionNumbers::kRareCalls);
  json.key("functions").begin_object();
  write_values(json, "name", numbers.functions(), [&](FunctionId id) {
    return id.valid() ? std::string_view(profile.functions[id].name) : "[rare calls]";
  });
  write_values(json, "isInlined", numbers.functions(), [&](FunctionId id) {
    return id.valid() && profile.functions[id].kind == FunctionKind::Inlined ? 1 : 0;
  });
  write_values(json, "module", numbers.functions(), [&](FunctionId id) -> size_t {
    if (!id.valid()) return 0;
    const ModuleId module = profile.functions[id].module;
    if (number_of[module] == 0) {
      number_of[module] = modules.size();
      modules.push_back(&profile.modules[module]);
    }
    return number_of[module];
  });
  json.end_object();
  write_objects(json, "modules", modules, [&](const Module* module) {
    json.field("name", module->name);
    json.field("isKernel", module->privilege == Privilege::Kernel);
  });
}

}  // namespace

std::string page_title(const PageContent& content) {
  if (!content.words.title.empty()) return content.words.title;
  const std::vector<std::string>& command = content.profile.origin.command;
  if (!command.empty()) {
    const auto dashes = std::ranges::find(command, "--");
    return joined({dashes == command.end() ? command.begin() : dashes + 1, command.end()}, " ");
  }
  const auto& sources = content.timeline.sources;
  return sources.empty() || content.profile.samples.size() > 0 ? "Profile" : sources.front().name;
}

TextBuffer run_json(const PageContent& content, bool is_folded, FunctionNumbers& numbers) {
  const std::vector<analysis::Listing>& listings = content.listings.all();
  TextBuffer text;
  JsonWriter json(text);
  json.begin_object();
  json.field("title", page_title(content));
  write_facts(json, content.profile.origin);
  write_values(json, "verdict", content.words.verdict);
  write_values(json, "alignments", content.words.alignments);
  json.field("length", in_seconds(content.timeline.length));
  json.field("recordingLength", in_seconds(content.timeline.recording_length));
  json.field("hasStacks", std::ranges::any_of(content.profile.events, &Event::has_stacks));
  json.field("embedsSource", content.listings.have_source_text());
  write_threads(json, content);
  write_series(json, content.timeline);
  write_gpus(json, content, numbers);
  write_values(json, "listed", listings, [&](const analysis::Listing& listing) {
    return numbers.of(listing.annotation.function);
  });
  // These come last, when every function has its number.
  write_measures(json, content, is_folded, numbers);
  write_functions(json, content.profile, numbers);
  json.end_object();
  return text;
}

}  // namespace hotline::html
