// A recording's events and features. A file keeps them around its data and a pipe sends them as
// records; either way they end up here.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/input_file.h"
#include "perfdata/attributes.h"
#include "perfdata/features.h"

namespace hotline::perfdata {

struct Metadata {
  Attributes attributes;
  Features features;
  std::vector<std::string> damaged_features;  // Their names. Such a feature is left out.

  // Throws if the attributes cannot be read: without them, no record can.
  void read_attributes(const InputFile& file, const FileHeader& header);
  // False if the file ends before its features do.
  bool read_features(const InputFile& file, const FileHeader& header);
  // Ignores a record that describes no event or feature.
  void read_record(Record record);
  // Gives the attributes their names, once all of the above is done.
  void name_events();

 private:
  void add_feature(uint64_t number, Bytes bytes);
  void add_event_type(ByteReader reader);
  void update_event(ByteReader reader);

  std::map<uint64_t, std::string> names_by_config_;  // How the oldest recordings name events.
  std::vector<FileBytes> sections_;                  // What `features` points into.
};

}  // namespace hotline::perfdata
