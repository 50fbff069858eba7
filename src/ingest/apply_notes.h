// Brings what hotline's own recorder noted into the profile.
#pragma once

#include "notes/notes.h"
#include "profile/profile.h"

namespace hotline::ingest {

// Names, series and warnings, which are moved out of `notes`. The modules must be there.
void apply_notes(notes::Notes& notes, Profile& profile);

// A wait is recorded when it ends, so that the file stays in order. A profile has its start.
void date_waits_by_start(const notes::Notes& notes, Samples& samples);

}  // namespace hotline::ingest
