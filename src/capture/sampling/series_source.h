// Something that is measured beside the samples and on their clock, such as a GPU's load.
#pragma once

#include "notes/notes.h"

namespace hotline::capture {

using notes::Measured;

class SeriesSource {
 public:
  SeriesSource() = default;
  SeriesSource(const SeriesSource&) = delete;
  SeriesSource& operator=(const SeriesSource&) = delete;
  virtual ~SeriesSource() = default;

  virtual Time interval() const = 0;
  // What is new since the last call. It is called on a thread of its own: as sampling starts, after
  // each interval, and as it ends. An Error stops this source alone, and becomes a warning.
  virtual Measured poll(Time now, bool is_last) = 0;
};

}  // namespace hotline::capture
