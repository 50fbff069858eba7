#include "text/script/code_text.h"

#include "base/parallel.h"
#include "base/path.h"
#include "base/printable.h"

namespace hotline::text {
namespace {

constexpr size_t kAddressWidth = 16;
constexpr size_t kLocationsAtATime = 4096;

class Renderer {
 public:
  Renderer(const Profile& profile, FieldSet fields, TextBuffer& out)
      : profile_(profile), fields_(fields), out_(out) {}

  void render(const Location& location, CodeForm form) {
    const auto frames = profile_.source_frames_of(location);
    const SourceFrame* const innermost = frames.empty() ? nullptr : frames.data();
    switch (form) {
      case CodeForm::Sample:
        out_.put(' ');
        put_code(location, innermost);
        break;
      case CodeForm::Frame:
        put_frame(location, innermost);
        break;
      case CodeForm::InlinedFrame:
        for (size_t i = 0; i + 1 < frames.size(); ++i) put_inlined_frame(location, frames[i]);
        put_frame(location, frames.empty() ? nullptr : &frames.back());
        break;
      case CodeForm::DataAddress:
        put_place(location, location.function);
        put_module(location);
        break;
      case CodeForm::BranchAddress:
      case CodeForm::BranchOffset:
        out_.put("0x");
        out_.hex(form == CodeForm::BranchOffset ? location.offset.value : location.address().value);
        put_module(location);
        break;
      case CodeForm::BranchSymbol:
        put_symbol(location, location.function, true);
        put_module(location);
        break;
    }
  }

 private:
  void put_code(const Location& location, const SourceFrame* source) {
    put_place(location, location.function);
    put_module(location);
    put_source_line(location, source);
  }

  void put_frame(const Location& location, const SourceFrame* source) {
    out_.put('\t');
    put_code(location, source);
    out_.put('\n');
  }

  void put_inlined_frame(const Location& location, const SourceFrame& frame) {
    out_.put('\t');
    put_place(location, frame.function);
    put_source_line(location, &frame);
    out_.put(" (inlined)\n");
  }

  void put_place(const Location& location, FunctionId shown) {
    out_.hex(location.address().value, kAddressWidth);
    if (!fields_.has(Field::Sym)) return;
    out_.put(' ');
    put_symbol(location, shown, fields_.has(Field::SymOff));
  }

  void put_symbol(const Location& location, FunctionId shown, bool with_offset) {
    const Function& real = profile_.functions[location.function];
    if (real.kind == FunctionKind::Unknown) {
      out_.put("[unknown]");
      return;
    }
    out_.put(printable(profile_.functions[shown].name));
    if (!with_offset || real.kind == FunctionKind::Marker) return;
    out_.put("+0x");
    out_.hex(location.offset - real.start);
  }

  void put_module(const Location& location) {
    if (!fields_.has_any({Field::Dso, Field::DsoOff})) return;
    out_.put(" (");
    out_.put(printable(profile_.modules[location.module].path));
    if (fields_.has(Field::DsoOff) && is_mapped(location)) {
      out_.put("+0x");
      out_.hex(location.offset.value);
    }
    out_.put(')');
  }

  void put_source_line(const Location& location, const SourceFrame* source) {
    if (!fields_.has(Field::SrcLine) || !is_mapped(location)) return;
    out_.put("\n  ");
    if (source != nullptr && source->file.valid() && source->line != 0) {
      const std::string_view path = profile_.source_files[source->file];
      out_.format("{}:{}", printable(base_name(path)), source->line);
    } else {
      out_.format("{}[{:x}]", printable(profile_.modules[location.module].name),
                  location.offset.value);
    }
  }

  bool is_mapped(const Location& location) const {
    const ModuleKind kind = profile_.modules[location.module].kind;
    return kind != ModuleKind::Unmapped && kind != ModuleKind::Marker;
  }

  const Profile& profile_;
  FieldSet fields_;
  TextBuffer& out_;
};

}  // namespace

CodeText::CodeText(const Profile& profile, CodeForm form, FieldSet fields)
    : storage_(profile.locations.size() / kLocationsAtATime + 1), texts_(profile.locations.size()) {
  parallel_ranges(texts_.size(), kLocationsAtATime, [&](size_t begin, size_t end) {
    TextBuffer text;
    Renderer renderer(profile, fields, text);
    std::vector<size_t> edges{0};
    for (size_t i = begin; i < end; ++i) {
      renderer.render(profile.locations[LocationId::at(i)], form);
      edges.push_back(text.size());
    }
    const std::string_view all = (storage_[begin / kLocationsAtATime] = std::move(text)).view();
    for (size_t i = 0; i < end - begin; ++i) {
      texts_[begin + i] = all.substr(edges[i], edges[i + 1] - edges[i]);
    }
  });
}

}  // namespace hotline::text
