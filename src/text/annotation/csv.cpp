#include "base/printable.h"
#include "text/annotation/data.h"

namespace hotline::text {
namespace {

constexpr int kDecimals = 4;

void put_figure(TextBuffer& out, std::optional<double> figure) {
  if (figure) out.fixed(*figure, kDecimals);
  out.put(',');
}

void put_code(TextBuffer& out, const analysis::Annotation& annotation, size_t index) {
  const analysis::AnnotatedInstruction& instruction = annotation.instructions[index];
  const analysis::InstructionFlow none;
  const analysis::InstructionFlow& flow = annotation.flow.empty() ? none : annotation.flow[index];
  put_figure(out, flow.pace.ipc());
  put_figure(out, flow.site.taken.cycles.mean());
  put_figure(out, flow.taken_rate);
  put_figure(out, flow.site.taken.mispredicted_rate());
  const analysis::SourceLevel level = instruction.source
                                          ? annotation.sources[*instruction.source].front()
                                          : analysis::SourceLevel();
  put_csv_text(out, level.file);
  out.put(',');
  if (level.line != 0) out.decimal(level.line);
  out.put(',');
  put_csv_text(out, instruction.text);
}

}  // namespace

void put_annotation_csv_heading(TextBuffer& out) {
  out.put(
      "module,function,address,event,samples,period,percent,ipc,cycles,taken_rate,"
      "mispredicted_rate,file,line,text\n");
}

void put_annotation_csv(TextBuffer& out, const Profile& profile,
                        const analysis::Annotation& annotation, const AnnotationStyle& style) {
  const Function& function = profile.functions[annotation.function];
  TextBuffer names;
  put_csv_text(names, profile.modules[function.module].path);
  names.put(',');
  put_csv_text(names, function.name);
  const std::vector<bool> wanted =
      style.inlined.empty() ? std::vector<bool>() : annotation.inlined_from(style.inlined);
  for (size_t index = 0; index < annotation.instructions.size(); ++index) {
    if (!wanted.empty() && !wanted[index]) continue;
    for (const analysis::AnnotatedEvent& event : annotation.events) {
      const analysis::Weight& weight = event.instructions[index];
      out.put(names.view());
      out.format(",{:#x},", annotation.instructions[index].address.value);
      put_csv_text(out, event.name);
      out.format(",{},{},", weight.samples, weight.period);
      put_figure(out, event.share(weight, style.share));
      put_code(out, annotation, index);
      out.put('\n');
    }
  }
}

}  // namespace hotline::text
