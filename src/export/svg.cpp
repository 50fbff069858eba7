// A flame graph without scripts, so that it shows wherever an image does.
#include <absl/strings/str_replace.h>
#include <xxhash.h>

#include <algorithm>

#include "analysis/short_names.h"
#include "analysis/trees/flame_graph.h"
#include "base/printable.h"
#include "base/utf8.h"
#include "export/export.h"
#include "export/unicode.h"

namespace hotline::exports {
namespace {

constexpr double kWidth = 1200;
constexpr double kMargin = 10;
constexpr double kThinnest = 0.5;
constexpr double kLetterWidth = 7.3;
constexpr uint32_t kRowHeight = 16;
constexpr uint32_t kTitleHeight = 36;

// At most `letters` characters of a name, as XML text.
std::string xml_text(std::string_view name, size_t letters = SIZE_MAX) {
  std::string text = well_formed(printable(name));

  if (static_cast<size_t>(std::ranges::count_if(text, begins_character)) > letters) {
    size_t seen = 0;
    const auto cut = std::ranges::find_if(
        text, [&](char byte) { return begins_character(byte) && ++seen > letters - 2; });
    text.replace(cut, text.end(), "..");
  }
  // XML has no way to spell U+FFFE and U+FFFF.
  return absl::StrReplaceAll(
      text,
      {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\xef\xbf\xbe", "?"}, {"\xef\xbf\xbf", "?"}});
}

// The hue tells the kind of code, and the name picks a shade.
std::string colour_of(const Profile& profile, const analysis::FlameBox& box,
                      std::string_view name) {
  if (!box.function.valid()) return "#d0d0d0";
  const Function& function = profile.functions[box.function];
  const Module& module = profile.modules[function.module];
  const uint32_t shade = XXH3_64bits(name.data(), name.size()) % 56;
  const auto rgb = [](uint32_t red, uint32_t green, uint32_t blue) {
    return fmt::format("#{:02x}{:02x}{:02x}", red, green, blue);
  };
  if (module.privilege != Privilege::User) return rgb(120 + shade, 165 + shade, 245);
  if (module.kind == ModuleKind::Anonymous) return rgb(110 + shade, 190 + shade, 110 + shade);
  if (function.kind == FunctionKind::Inlined) return rgb(250, 190 + shade, 120 + shade);
  return rgb(245, 125 + shade, 60 + shade / 2);
}

}  // namespace

void write_svg(const Source& source, Output& out) {
  constexpr double kRoom = kWidth - 2 * kMargin;
  const Profile& profile = source.profile();
  const auto boxes = analysis::flame_graph(source.selection, source.view, kThinnest / kRoom);
  const uint32_t rows = std::ranges::max(boxes, {}, &analysis::FlameBox::depth).depth + 1;
  const uint32_t bottom = kTitleHeight + rows * kRowHeight;
  const uint64_t whole = std::max<uint64_t>(1, boxes[0].weight.period);
  out.format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
      R"(font-family="monospace" font-size="12">)"
      "\n<style>g:hover rect{{stroke:#000}}</style>\n"
      R"(<rect width="100%" height="100%" fill="#fff"/>)"
      R"(<text x="50%" y="22" font-size="15" text-anchor="middle">{2} ({3})</text>)"
      "\n",
      kWidth, bottom + kMargin, xml_text(source.title, 100), xml_text(source.events[0].name));
  for (const analysis::FlameBox& box : boxes) {
    const std::string_view name = box.function.valid() ? profile.functions[box.function].name
                                  : box.thread.valid() ? profile.threads[box.thread].name
                                                       : std::string_view("all");
    const double left = kMargin + kRoom * box.left / whole;
    const double width = kRoom * box.weight.period / whole;
    const uint32_t top = bottom - (box.depth + 1) * kRowHeight;
    out.format(R"(<g><title>{} ({} samples, {:.2f}%)</title>)"
               R"(<rect x="{:.2f}" y="{}" width="{:.2f}" height="{}" fill="{}"/>)",
               xml_text(name), box.weight.samples, analysis::percent(box.weight.period, whole),
               left, top, width, kRowHeight - 1, colour_of(profile, box, name));
    if (const auto letters = static_cast<size_t>(std::max(0.0, width - 4) / kLetterWidth);
        letters >= 3) {
      // Long C++ names all begin alike.
      const std::string label = name.size() > letters && !name.starts_with('<')
                                    ? analysis::without_arguments(name)
                                    : std::string(name);
      out.format(R"(<text x="{:.2f}" y="{}">{}</text>)", left + 3, top + 11,
                 xml_text(label, letters));
    }
    out.put("</g>\n");
    out.flush_if_full();
  }
  out.put("</svg>\n");
}

}  // namespace hotline::exports
