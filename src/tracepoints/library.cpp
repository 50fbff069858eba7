#include "tracepoints/library.h"

extern "C" {
#include <traceevent/event-parse.h>
#include <traceevent/trace-seq.h>
}

#include <fmt/core.h>

#include <algorithm>
#include <mutex>

namespace hotline::tracepoints {
namespace {

// A field's offset and size are 16 bits each, and the library trusts both.
constexpr size_t kFurthestField = size_t{2} << 16;

// The library's parser keeps its state in globals.
std::mutex& parser_mutex() {
  static std::mutex mutex;
  return mutex;
}

FieldLayout layout_of(const tep_format_field& field) {
  using Kind = FieldLayout::Kind;
  const std::string_view type = field.type;
  Kind kind = Kind::Number;
  if ((field.flags & TEP_FIELD_IS_DYNAMIC) != 0) {
    kind = type == "__data_loc char[]" && field.size == 4 ? Kind::StringPlace : Kind::OtherIndirect;
  } else if ((field.flags & TEP_FIELD_IS_ARRAY) != 0) {
    kind = type.starts_with("char[") ? Kind::Characters : Kind::Array;
  }
  return {field.name, kind, static_cast<uint32_t>(field.offset), static_cast<uint32_t>(field.size),
          field.elementsize};
}

}  // namespace

struct Library::State {
  KernelLookUp look_up;
  tep_handle* handle = tep_alloc();
  trace_seq text{};
  uint16_t last_number = 0;
  std::vector<std::byte> padded = std::vector<std::byte>(kFurthestField + 1);
  std::string function_name;

  static char* resolve(void* self, unsigned long long* address, char** module) {
    auto& state = *static_cast<State*>(self);
    std::optional<KernelFunction> function = state.look_up({*address});
    if (!function) return nullptr;
    *address = function->start.value;
    *module = nullptr;
    state.function_name = std::move(function->name);
    return state.function_name.data();
  }
};

Library::Library(const Formats& formats, KernelLookUp look_up)
    : state_(std::make_unique<State>(State{std::move(look_up)})) {
  tep_handle* const handle = state_->handle;
  if (handle == nullptr) throw std::bad_alloc();
  const std::scoped_lock lock(parser_mutex());
  tep_set_loglevel(TEP_LOG_NONE);
  tep_set_long_size(handle, formats.long_size);
  tep_set_function_resolver(handle, State::resolve, state_.get());
  tep_parse_printk_formats(handle, std::string(formats.kernel_strings).c_str());
  trace_seq_init(&state_->text);
}

Library::~Library() {
  trace_seq_destroy(&state_->text);
  tep_free(state_->handle);
}

// The library finds a format by the number that a record begins with. Parts of one format need a
// number each, so ours replace the kernel's.
std::optional<ParsedFormat> Library::parse(std::string_view system, std::string_view description) {
  const size_t id_line = description.find("\nID:");
  const size_t next_line = description.find("\nformat:", id_line);
  if (next_line == std::string_view::npos || state_->last_number == UINT16_MAX) return std::nullopt;
  ParsedFormat parsed{++state_->last_number};
  const std::string renumbered = fmt::format("{}\nID: {}{}", description.substr(0, id_line),
                                             parsed.number, description.substr(next_line));
  tep_event* event = nullptr;
  const std::scoped_lock lock(parser_mutex());
  tep_parse_format(state_->handle, &event, renumbered.c_str(), renumbered.size(),
                   std::string(system).c_str());
  if (event == nullptr) return std::nullopt;
  parsed.is_understood = (event->flags & TEP_EVENT_FL_FAILED) == 0;
  for (const tep_format_field* field = event->format.fields; field != nullptr;
       field = field->next) {
    parsed.fields.push_back(layout_of(*field));
  }
  return parsed;
}

std::string_view Library::print(uint16_t number, Bytes raw) {
  State& state = *state_;
  std::ranges::copy(raw, state.padded.begin());
  std::memcpy(state.padded.data(), &number, sizeof number);
  tep_record record{};
  record.data = state.padded.data();
  record.size = static_cast<int>(raw.size());
  trace_seq_reset(&state.text);
  tep_print_event(state.handle, &state.text, &record, "%s", TEP_PRINT_INFO);
  std::fill_n(state.padded.begin(), raw.size(), std::byte{0});
  return {state.text.buffer, state.text.len};
}

}  // namespace hotline::tracepoints
