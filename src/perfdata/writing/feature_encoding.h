// The inverse of Features::add, for the features that hotline records.
#pragma once

#include <map>

#include "base/byte_writer.h"
#include "perfdata/features.h"

namespace hotline::perfdata {

// A section for each field that is filled in, and a copy of each of `features.sections`.
std::map<Feature, ByteWriter> encode_features(const Features& features);

}  // namespace hotline::perfdata
