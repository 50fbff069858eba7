// What must hold before a command writes anything, whatever our parent left us with.
#pragma once

namespace hotline::cli {

// Makes a closed pipe and a file size limit errors of write(), so that a command can clean up after
// them; a workload still gets the usual signals. Keeps files from taking the place of a standard
// stream that is closed.
void set_up_process();

// Ends as a program does whose reader has left: silently, by SIGPIPE.
[[noreturn]] void end_by_closed_pipe();

}  // namespace hotline::cli
