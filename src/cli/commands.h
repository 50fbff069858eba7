// Each of these is defined by the file of its name in commands/.
#pragma once

#include "cli/command.h"

namespace hotline::cli {

CommandEntry annotate_command();
CommandEntry buildid_list_command();
CommandEntry completion_command();
CommandEntry doctor_command();
CommandEntry diff_command();
CommandEntry evlist_command();
CommandEntry export_command();
CommandEntry record_command();
CommandEntry list_command();
CommandEntry gpu_record_command();
CommandEntry gpu_report_command();
CommandEntry gpu_top_command();
CommandEntry html_command();
CommandEntry report_command();
CommandEntry run_command();
CommandEntry script_command();
CommandEntry top_command();
CommandEntry stat_command();
CommandEntry stat_record_command();
CommandEntry stat_report_command();

}  // namespace hotline::cli
