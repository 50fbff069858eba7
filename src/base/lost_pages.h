// Reading a mapped page that its file no longer has raises SIGBUS, as after `cp new app`. These
// choose what the process does instead of crashing. The later call holds.
#pragma once

namespace hotline {

// One line that names the file, and exit status 1.
void exit_on_lost_pages();

// Such pages read as zeros, which parsers take for damage. For a recorder, which must go on.
void read_lost_pages_as_zeros();

// Called before that exit, so that the line lands on a usable terminal. It may be null.
void before_exit_on_lost_pages(void (*restore)());

}  // namespace hotline
