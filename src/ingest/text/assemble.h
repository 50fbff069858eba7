// Joins the pieces of a text, in order, into one Profile.
#pragma once

#include <span>
#include <string_view>

#include "base/function_ref.h"
#include "ingest/text/piece.h"
#include "profile/profile.h"

namespace hotline::ingest {

// The profile takes over the pieces' frames, and keeps no view into the text.
Profile assemble(std::span<TextPiece> pieces, FunctionRef<TextFrame(std::string_view)> describe);

}  // namespace hotline::ingest
