#include "tracepoints/formats.h"

#include "base/error.h"
#include "base/words.h"

namespace hotline::tracepoints {
namespace {

constexpr std::string_view kMagic = "\x17\x08\x44tracing";

// The rest of the line that holds `label`.
std::string_view value_of(std::string_view format, std::string_view label) {
  const size_t at = format.find(label);
  if (at == std::string_view::npos) return {};
  format.remove_prefix(at + label.size());
  return trim(format.substr(0, format.find('\n')));
}

void read_system(ByteReader& reader, std::string_view system, Formats& formats) {
  for (uint32_t count = reader.u32(); count > 0; --count) {
    const std::string_view text = as_text(reader.take(reader.u64()));
    if (const auto id = parse_number<uint64_t>(value_of(text, "\nID:"))) {
      formats.by_id[*id] = {system, text};
    }
  }
}

void read(ByteReader reader, Formats& formats) {
  reader.skip(kMagic.size());
  reader.c_string();  // The version.
  reader.skip(1);     // The byte order.
  formats.long_size = reader.u8();
  reader.skip(sizeof(uint32_t));                // The page size.
  for (int header = 0; header < 2; ++header) {  // The layouts of ftrace's own ring.
    reader.c_string();
    reader.skip(reader.u64());
  }
  read_system(reader, "ftrace", formats);
  for (uint32_t systems = reader.u32(); systems > 0; --systems) {
    read_system(reader, reader.c_string(), formats);
  }
  reader.skip(reader.u32());  // Once a copy of kallsyms.
  formats.kernel_strings = as_text(reader.take(reader.u32()));
}

}  // namespace

Formats::Formats(Bytes tracing_data) {
  if (!as_text(tracing_data).starts_with(kMagic)) return;
  try {
    read({tracing_data, "the tracing data"}, *this);
  } catch (const Error&) {
    return;  // A tracepoint without a format says so where its fields would be.
  }
}

std::string Formats::name_of(uint64_t id) const {
  const auto found = by_id.find(id);
  if (found == by_id.end()) return "";
  return fmt::format("{}:{}", found->second.system, value_of(found->second.text, "name:"));
}

}  // namespace hotline::tracepoints
