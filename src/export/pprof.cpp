// pprof's profile.proto, gzipped. Its fields may come in any order and repeat, so the samples are
// written first, in pieces, and then what they referred to. Ids are ours plus one: 0 means none.
#include <absl/container/flat_hash_map.h>

#include <atomic>
#include <map>
#include <protozero/pbf_writer.hpp>

#include "analysis/stacks/location_stacks.h"
#include "analysis/stacks/sample_frames.h"
#include "export/export.h"
#include "export/pieces.h"
#include "export/unicode.h"

namespace hotline::exports {
namespace {

using analysis::Key;
using protozero::pbf_writer;

constexpr size_t kStacksPerPiece = 8192;
constexpr size_t kLocationsPerPiece = 16384;

// The fields of each message.
namespace profile_field {
constexpr int kSampleType = 1, kSample = 2, kMapping = 3, kLocation = 4, kFunction = 5, kString = 6,
              kTimeNanos = 9, kDurationNanos = 10, kPeriodType = 11, kPeriod = 12, kComment = 13,
              kDefaultSampleType = 14;
}
namespace sample_field {
constexpr int kLocationIds = 1, kValues = 2, kLabel = 3;
}
namespace label_field {
constexpr int kKey = 1, kText = 2;
}
namespace mapping_field {
constexpr int kId = 1, kLimit = 3, kFile = 5, kBuildId = 6, kHasFunctions = 7, kHasFiles = 8,
              kHasLines = 9, kHasInlines = 10;
}
namespace location_field {
constexpr int kId = 1, kMapping = 2, kAddress = 3, kLine = 4;
}

// For the messages that are only numbers, in fields 1, 2 and so on: ValueType, Line and Function.
void add_numbers(pbf_writer& parent, int field, std::initializer_list<uint64_t> numbers) {
  pbf_writer message(parent, field);
  int next = 1;
  for (const uint64_t number : numbers) message.add_uint64(next++, number);
}

class Writer {
 public:
  explicit Writer(const Source& source)
      : source_(source),
        profile_(source.profile()),
        column_of_event_(profile_.events.size()),
        is_used_(profile_.locations.size()) {
    string("");
    for (size_t set = 0; set < source.events.size(); ++set) {
      for (const EventId event : source.events[set].events) column_of_event_[event] = set;
    }
  }

  void write(Output& out) {
    describe_values();
    write_samples(out);
    write_locations(out);
    put_gzip(out, rest_);
  }

 private:
  // A string's number is its place among the profile's strings, which all go to `rest_`.
  uint64_t string(std::string_view text) {
    const auto [known, is_new] = strings_.try_emplace(std::string(text), strings_.size());
    if (is_new) pbf_writer(rest_).add_string(profile_field::kString, well_formed(text));
    return known->second;
  }

  // Each event has two values: its samples and its period. The names are those that Go's have.
  void describe_values() {
    using namespace profile_field;
    pbf_writer profile(rest_);
    for (const analysis::EventSet& set : source_.events) {
      const bool is_first = &set == source_.events.data();
      const bool is_time = source_.is_time(set);
      const bool is_cpu = is_first && is_time && !profile_.events[set.events[0]].is_waiting;
      const uint64_t type = string(is_cpu ? "cpu" : set.name);
      const uint64_t unit = string(is_time ? "nanoseconds" : "count");
      add_numbers(profile, kSampleType,
                  {string(is_first ? "samples" : set.name + "_samples"), string("count")});
      add_numbers(profile, kSampleType, {type, unit});
      if (!is_first) continue;
      add_numbers(profile, kPeriodType, {type, unit});
      profile.add_uint64(kPeriod, set.weight.period / set.weight.samples);
      profile.add_uint64(kDefaultSampleType, type);
    }
    profile.add_uint64(kComment, string(source_.title));
    profile.add_uint64(kDurationNanos, profile_.last_sample_time - profile_.first_sample_time);
    if (const auto start = source_.wall_time()) profile.add_uint64(kTimeNanos, *start);
  }

  // As fields of a Sample. Ids are text, since pprof would scale numbers as it does bytes.
  std::string labels_of(ThreadId id) {
    std::string fields;
    pbf_writer sample(fields);
    const auto add = [&](std::string_view key, std::string_view text) {
      if (text.empty()) return;
      pbf_writer label(sample, sample_field::kLabel);
      label.add_uint64(label_field::kKey, string(key));
      label.add_uint64(label_field::kText, string(text));
    };
    const Thread& thread = profile_.threads[id];
    add("host", profile_.host_of(id));
    add("comm", thread.name);
    if (thread.pid >= 0) add("pid", std::to_string(thread.pid));
    if (thread.tid >= 0) add("tid", std::to_string(thread.tid));
    return fields;
  }

  void write_samples(Output& out) {
    const analysis::Frames locations = analysis::location_frames(profile_, source_.view.max_depth);
    const analysis::StackBatches stacks = analysis::location_stacks(
        source_.selection, {{Key::Event, Key::Comm, Key::Thread}}, locations);
    Table<ThreadId, std::string> labels(profile_.threads.size());
    std::vector<std::pair<const analysis::Context*, const analysis::WeightedStack*>> rows;
    for (const analysis::StackBatch& batch : stacks.batches) {
      std::string& own = labels[batch.context.thread];
      if (own.empty()) own = labels_of(batch.context.thread);
      for (const analysis::WeightedStack& stack : batch.stacks)
        rows.emplace_back(&batch.context, &stack);
    }
    write_gzip_rows(
        out, rows.size(), kStacksPerPiece, [&](size_t begin, size_t end, TextBuffer& text) {
          analysis::SampleFrames frames(profile_, locations);
          std::vector<uint64_t> values(2 * source_.events.size());
          std::string ids;
          std::string sample;
          std::string piece;
          for (const auto& [context, stack] : std::span(rows).subspan(begin, end - begin)) {
            const size_t column = 2 * column_of_event_[context->event];
            std::ranges::fill(values, 0);
            values[column] = stack->weight.samples;
            values[column + 1] = stack->weight.period;
            sample = labels[context->thread];
            pbf_writer fields(sample);
            fields.add_packed_uint64(sample_field::kValues, values.begin(), values.end());
            const std::string_view packed = pack_ids(frames.of(stack->stack, stack->location), ids);
            fields.add_bytes(sample_field::kLocationIds, packed.data(), packed.size());
            pbf_writer(piece).add_message(profile_field::kSample, sample);
          }
          text.put(piece);
        });
  }

  // Leaf first. This is the hot loop, so it writes through a pointer.
  std::string_view pack_ids(std::span<const uint32_t> locations, std::string& room) {
    if (room.size() < locations.size() * 5) room.resize(locations.size() * 5);
    char* end = room.data();
    for (const uint32_t location : locations | std::views::reverse) {
      std::atomic<bool>& is_used = is_used_[location];
      if (!is_used.load(std::memory_order_relaxed)) is_used.store(true, std::memory_order_relaxed);
      end += protozero::add_varint_to_buffer(end, location + 1);
    }
    return {room.data(), end};
  }

  // pprof's functions each lie in one file.
  uint32_t function_id(const SourceFrame& frame) {
    const auto [known, is_new] =
        functions_.try_emplace({frame.function, frame.file}, functions_.size() + 1);
    if (!is_new) return known->second;
    const Function& function = profile_.functions[frame.function];
    const uint64_t name = string(function.name);
    // pprof shortens a name that equals the system name, taking it to be fresh from a demangler.
    const uint64_t symbol = string(function.symbol);
    const uint64_t file = frame.file.valid() ? string(profile_.source_files[frame.file]) : 0;
    pbf_writer profile(rest_);
    add_numbers(profile, profile_field::kFunction, {known->second, name, symbol, file});
    return known->second;
  }

  template <typename Visit>
  void for_each_line(const Location& location, Visit visit) const {
    if (!source_.view.inlines || location.source_frame_count == 0) {
      return visit(analysis::whole_frame(profile_, location));
    }
    for (const SourceFrame& frame : profile_.source_frames_of(location)) visit(frame);
  }

  // A mapping is a whole module at address 0, so addresses are offsets in its file.
  Table<ModuleId, uint32_t> add_mappings(std::span<const LocationId> used) {
    using namespace mapping_field;
    struct Mapping {
      const Module* module;
      uint64_t last = 0;
      bool has_lines = false;
    };
    std::vector<Mapping> mappings;
    std::map<std::pair<std::string_view, BuildId>, uint32_t> known;
    Table<ModuleId, uint32_t> ids(profile_.modules.size());
    const auto add = [&](const Location& location) {
      const Module& module = profile_.modules[location.module];
      uint32_t& id = ids[location.module];
      if (id == 0)
        id = known.try_emplace({module.path, module.build_id}, known.size() + 1).first->second;
      if (id > mappings.size()) mappings.push_back({&module});
      Mapping& mapping = mappings[id - 1];
      mapping.last = std::max(mapping.last, location.code_offset().value);
      mapping.has_lines |= location.source_frame_count > 0;
    };
    // pprof takes the first mapping for the program.
    const auto program = std::ranges::find_if(used, [&](LocationId id) {
      const Module& module = profile_.modules[profile_.locations[id].module];
      return module.kind == ModuleKind::File && module.name.find(".so") == std::string::npos;
    });
    if (program != used.end()) add(profile_.locations[*program]);
    for (const LocationId id : used) add(profile_.locations[id]);

    for (const Mapping& mapping : mappings) {
      const uint64_t path = string(mapping.module->path);
      const uint64_t build_id = string(mapping.module->build_id.hex());
      pbf_writer profile(rest_);
      pbf_writer message(profile, profile_field::kMapping);
      message.add_uint64(kId, &mapping - mappings.data() + 1);
      message.add_uint64(kLimit, std::max(mapping.last, mapping.last + 1));
      message.add_uint64(kFile, path);
      message.add_uint64(kBuildId, build_id);
      message.add_bool(kHasFunctions, true);
      for (const int field : {kHasFiles, kHasLines, kHasInlines})
        message.add_bool(field, mapping.has_lines);
    }
    return ids;
  }

  void write_locations(Output& out) {
    using namespace location_field;
    std::vector<LocationId> used;
    for (const LocationId id : profile_.locations.ids()) {
      if (!is_used_[id.value]) continue;
      used.push_back(id);
      for_each_line(profile_.locations[id], [&](const SourceFrame& frame) { function_id(frame); });
    }
    const Table<ModuleId, uint32_t> mappings = add_mappings(used);
    write_gzip_rows(out, used.size(), kLocationsPerPiece,
                    [&](size_t begin, size_t end, TextBuffer& text) {
                      std::string piece;
                      pbf_writer profile(piece);
                      for (const LocationId id : std::span(used).subspan(begin, end - begin)) {
                        const Location& location = profile_.locations[id];
                        pbf_writer message(profile, profile_field::kLocation);
                        message.add_uint64(kId, id.value + 1);
                        message.add_uint64(kMapping, mappings[location.module]);
                        message.add_uint64(kAddress, location.code_offset().value);
                        for_each_line(location, [&](const SourceFrame& frame) {
                          add_numbers(message, kLine,
                                      {functions_.at({frame.function, frame.file}), frame.line});
                        });
                      }
                      text.put(piece);
                    });
  }

  const Source& source_;
  const Profile& profile_;
  Table<EventId, size_t> column_of_event_;
  std::vector<std::atomic<bool>> is_used_;  // By location.
  absl::flat_hash_map<std::string, uint64_t> strings_;
  absl::flat_hash_map<std::pair<FunctionId, SourceFileId>, uint32_t> functions_;
  std::string rest_;  // All but samples and locations.
};

}  // namespace

void write_pprof(const Source& source, Output& out) { Writer(source).write(out); }

}  // namespace hotline::exports
