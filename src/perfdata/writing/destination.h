// Where a recording goes. A file starts as a draft beside its path, readable by its owner alone,
// so that nothing is lost if the recording never begins.
#pragma once

#include <optional>
#include <string>

#include "base/resolved_path.h"

namespace hotline::perfdata {

class Destination {
 public:
  // "-" is standard output. That is then taken over: whatever this process or its children print
  // there goes to standard error. Throws if the path cannot be written.
  explicit Destination(std::string path);
  Destination(const Destination&) = delete;
  Destination& operator=(const Destination&) = delete;
  ~Destination();

  // Puts the draft in place. As with perf, an earlier recording becomes PATH.old.
  void publish();

  int fd() const { return file_.get(); }
  const std::string& name() const { return path_; }
  // A pipe or a device, which can only be written from start to end.
  bool is_stream() const { return !place_; }

 private:
  void take_standard_output();
  void open_path();

  std::string path_;
  std::optional<ResolvedPath> place_;  // Of a file.
  std::string draft_name_;
  Descriptor file_;
  Descriptor discarded_;
};

}  // namespace hotline::perfdata
