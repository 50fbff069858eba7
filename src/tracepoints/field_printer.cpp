#include "tracepoints/field_printer.h"

extern "C" {
#include <traceevent/event-parse.h>
#include <traceevent/trace-seq.h>
}

#include <map>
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

}  // namespace

struct FieldPrinter::Library {
  const Formats& formats;
  KernelLookUp look_up;
  tep_handle* handle = tep_alloc();
  trace_seq text{};
  std::map<uint64_t, tep_event*> events;
  std::vector<std::byte> padded = std::vector<std::byte>(kFurthestField + 1);
  std::string function_name;

  tep_event* event(uint64_t id) {
    const auto [known, is_new] = events.try_emplace(id, nullptr);
    const auto format = is_new ? formats.by_id.find(id) : formats.by_id.end();
    if (format != formats.by_id.end()) {
      const std::scoped_lock lock(parser_mutex());
      const auto [system, description] = format->second;
      tep_parse_format(handle, &known->second, std::string(description).c_str(), description.size(),
                       std::string(system).c_str());
    }
    return known->second;
  }

  static char* resolve(void* self, unsigned long long* address, char** module) {
    auto& library = *static_cast<Library*>(self);
    std::optional<KernelFunction> function = library.look_up({*address});
    if (!function) return nullptr;
    *address = function->start.value;
    *module = nullptr;
    library.function_name = std::move(function->name);
    return library.function_name.data();
  }
};

FieldPrinter::FieldPrinter(const Formats& formats, KernelLookUp look_up)
    : library_(std::make_unique<Library>(Library{formats, std::move(look_up)})) {
  tep_handle* const handle = library_->handle;
  if (handle == nullptr) throw std::bad_alloc();
  const std::scoped_lock lock(parser_mutex());
  tep_set_loglevel(TEP_LOG_NONE);
  tep_set_long_size(handle, formats.long_size);
  tep_set_function_resolver(handle, Library::resolve, library_.get());
  tep_parse_printk_formats(handle, std::string(formats.kernel_strings).c_str());
  trace_seq_init(&library_->text);
}

FieldPrinter::~FieldPrinter() {
  trace_seq_destroy(&library_->text);
  tep_free(library_->handle);
}

std::string_view FieldPrinter::print(uint64_t id, Bytes raw) {
  Library& library = *library_;
  if (library.event(id) == nullptr) return "[the recording lacks this tracepoint's format]";
  std::ranges::copy(raw, library.padded.begin());
  tep_record record{};
  record.data = library.padded.data();
  record.size = static_cast<int>(raw.size());
  trace_seq_reset(&library.text);
  tep_print_event(library.handle, &library.text, &record, "%s", TEP_PRINT_INFO);
  std::fill_n(library.padded.begin(), raw.size(), std::byte{0});
  return {library.text.buffer, library.text.len};
}

std::vector<std::string> FieldPrinter::field_names(uint64_t id) {
  std::vector<std::string> names;
  const tep_event* const event = library_->event(id);
  for (const tep_format_field* field = event == nullptr ? nullptr : event->format.fields;
       field != nullptr; field = field->next) {
    names.emplace_back(field->name);
  }
  return names;
}

}  // namespace hotline::tracepoints
