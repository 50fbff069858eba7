#include "html/listings_json.h"

#include "base/json_arrays.h"
#include "base/utf8.h"

namespace hotline::html {
namespace {

// Generated code can have lines of megabytes.
constexpr size_t kLongestText = 400;

void write_ipc(JsonWriter& json, const analysis::Pace& pace) {
  constexpr double kLeastShown = 0.01;  // "0.00" would say that nothing ran.
  const std::optional<double> ipc = pace.ipc();
  if (!ipc) return;
  const bool is_bound = pace.is_upper_bound || *ipc < kLeastShown / 2;
  json.field("ipc", fmt::format("{}{:.2f}", is_bound ? "≤" : "", std::max(*ipc, kLeastShown)));
}

void write_instruction(JsonWriter& json, const analysis::Listing& listing, size_t index) {
  const analysis::AnnotatedInstruction& instruction = listing.annotation.instructions[index];
  json.field("address", fmt::format("{:x}", instruction.address.value));
  json.field("text", cut_to(instruction.text, kLongestText));
  const auto write_known = [&](std::string_view name, const auto& value) {
    if (value) json.field(name, *value);
  };
  if (instruction.source) write_known("line", listing.line_of_source[*instruction.source]);
  write_known("target", instruction.jumps_to);
  if (listing.annotation.flow.empty()) return;
  const analysis::InstructionFlow& flow = listing.annotation.flow[index];
  write_ipc(json, flow.pace);
  if (const analysis::CycleCounts& cycles = flow.site.taken.cycles; cycles.mean()) {
    json.field("cycles",
               fmt::format("{}{:.1f}", cycles.is_lower_bound() ? "≥" : "", *cycles.mean()));
  }
}

void write_listing(JsonWriter& json, const analysis::Listing& listing) {
  const analysis::Annotation& annotation = listing.annotation;
  json.begin_object();
  json.field("firstKey", listing.first_key);
  write_ipc(json, annotation.pace);
  write_values(json, "notes", annotation.doubted_sources,
               [](const analysis::DoubtedSource& source) { return source.sentence() + '.'; });
  write_values(json, "files", listing.files);
  write_objects(json, "lines", listing.lines, [&](const analysis::ListedLine& line) {
    json.field("file", line.file);
    json.field("number", line.number);
    if (line.text) json.field("text", cut_to(*line.text, kLongestText));
  });
  write_objects(json, "instructions", std::views::iota(size_t{0}, annotation.instructions.size()),
                [&](size_t index) { write_instruction(json, listing, index); });
  json.end_object();
}

}  // namespace

TextBuffer listings_json(const analysis::Listings& listings) {
  TextBuffer text;
  JsonWriter json(text);
  json.begin_array();
  for (const analysis::Listing& listing : listings.all()) write_listing(json, listing);
  json.end_array();
  return text;
}

}  // namespace hotline::html
