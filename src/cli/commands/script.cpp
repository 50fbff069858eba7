#include "text/script/script.h"

#include "cli/commands.h"
#include "cli/common_options.h"
#include "cli/input/filter_options.h"
#include "cli/input/recording_input.h"
#include "symbols/binaries.h"
#include "text/recording/header.h"
#include "text/verdict.h"

namespace hotline::cli {
namespace {

using text::Field;

text::EventKind kind_of(const perfdata::Attribute& attribute) {
  switch (attribute.attr.type) {
    case PERF_TYPE_HARDWARE:
      return text::EventKind::Hardware;
    case PERF_TYPE_SOFTWARE:
      return text::EventKind::Software;
    case PERF_TYPE_TRACEPOINT:
      return text::EventKind::Tracepoint;
    case PERF_TYPE_RAW:
      return text::EventKind::Raw;
    default:
      return text::EventKind::Other;
  }
}

tracepoints::KernelLookUp kernel_look_up(const Profile& profile, symbols::Binaries& binaries) {
  const auto kernel = std::ranges::find(profile.modules, ModuleKind::Kernel, &Module::kind);
  const symbols::ModuleCode* const code =
      kernel == profile.modules.end() ? nullptr : &binaries.of(*kernel, profile.origin);
  return [code](RuntimeAddress address) -> std::optional<tracepoints::KernelFunction> {
    const auto found = code == nullptr ? std::nullopt : code->symbol_at({address.value});
    if (!found) return std::nullopt;
    return tracepoints::KernelFunction{found->symbol, {found->start.value}};
  };
}

class Script : public Command {
 public:
  OptionTable options() override {
    return input_.options() + filter_.options() +
           OptionTable{
               {"-F, --fields LIST", "[hw|sw|trace|raw:]a,b to choose fields; +a,-b to change them",
                Choice{text::field_names(),
                       [this](std::string_view value) { choice_.add(value); }}},
               {"--ns", "Show nanoseconds", set(text_.nanoseconds)},
               {"--max-stack N", "Show at most N frames of a stack", store_number(text_.max_stack)},
               {"-G, --hide-call-graph", "Show no stacks", set(text_.shows_stacks, false)},
           } +
           inline_options(text_.inlines) +
           OptionTable{

               {"--no-itrace", "Do not decode hardware traces (always so)", already_so()},
               {"--show-mmap-events", "Show mappings", set(text_.shows_mappings)},
               {"--show-task-events", "Show forks, exits and renames", set(text_.shows_tasks)},
               {"--show-switch-events", "Show context switches", set(text_.shows_switches)},
               {"--header", "Describe the recording first", set(header_)},
               {"--header-only", "Only describe the recording", set(header_only_)},
               {"-I, --show-info", "Add the topology to that description", set(full_header_)},
           };
  }

  int run(std::span<const std::string> operands) override {
    input_.take_operands(operands);
    Progress progress;
    Output out = Output::standard();
    if (header_only_) input_.want_only_description();
    const perfdata::Recording& recording = input_.recording(progress);
    const Table<EventId, Event> events = input_.events(progress);
    if (header_ || header_only_) text::write_header(recording, events, full_header_, out);
    if (!header_only_) {
      Table<EventId, text::EventKind> kinds;
      for (const perfdata::Attribute& event : recording.attributes()) kinds.add(kind_of(event));
      text_.fields = choice_.fields_of(events, kinds);
      write_samples(out, progress);
    }
    progress.finish();
    out.finish();
    return 0;
  }

 private:
  void write_samples(Output& out, Progress& progress) {
    text::FieldSet shown;
    for (const text::FieldSet fields : text_.fields) shown = shown + fields;
    const bool stacks = shown.has(Field::Ip) && text_.shows_stacks &&
                        std::ranges::any_of(input_.events(progress), &Event::has_stacks);
    const Profile profile = input_.load(
        {.names = shown.has_any({Field::Sym, Field::BrStackSym, Field::SrcLine}) ||
                  filter_.needs_names(),
         .stacks = stacks,
         .inlines = stacks && text_.inlines && shown.has_any({Field::Sym, Field::SrcLine}),
         .source_lines = shown.has(Field::SrcLine),
         .branches = shown.has_any(text::kBranchFields),
         .data_addresses = shown.has(Field::Addr),
         .memory_accesses = shown.has_any(text::kMemoryFields),
         .raw_fields = shown.has(Field::Trace),
         .runtime_addresses = true,
         .task_events = text_.shows_mappings || text_.shows_tasks || text_.shows_switches},
        progress);
    if (shown.has(Field::Trace))
      text_.kernel_functions = kernel_look_up(profile, input_.binaries());
    const analysis::Filter filter = filter_.filter(profile);
    const analysis::Selection selection(profile, filter);
    text::write_script(selection, text_, out, progress);
    progress.finish();
    if (selection.is_empty()) tell_user(explain_empty_selection(profile, filter));
    for (const std::string& line : text::verdict_lines(profile)) tell_user(line);
  }

  RecordingInput input_;
  FilterOptions filter_;
  text::FieldChoice choice_;
  text::ScriptOptions text_;
  bool header_ = false;
  bool header_only_ = false;
  bool full_header_ = false;
};

}  // namespace

CommandEntry script_command() {
  return {"script", "Print every sample", Operands::Anywhere, "[FILE]", make_command<Script>};
}

}  // namespace hotline::cli
