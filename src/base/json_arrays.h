// JSON from rows: arrays of values and of objects.
#pragma once

#include <functional>
#include <string_view>

#include "base/json_writer.h"

namespace hotline {

// An array of one value for each row.
template <typename Rows, typename ValueOf = std::identity>
void write_values(JsonWriter& json, std::string_view name, const Rows& rows,
                  ValueOf value_of = {}) {
  json.key(name).begin_array();
  for (const auto& row : rows) json.value(std::invoke(value_of, row));
  json.end_array();
}

// An array of one object for each row.
template <typename Rows, typename WriteFields>
void write_objects(JsonWriter& json, std::string_view name, const Rows& rows,
                   WriteFields write_fields) {
  json.key(name).begin_array();
  for (const auto& row : rows) {
    json.begin_object();
    write_fields(row);
    json.end_object();
  }
  json.end_array();
}

// A callback that takes a name and a value of any type, and writes that field.
inline auto field_writer(JsonWriter& json) {
  return [&json](std::string_view name, const auto& value) { json.field(name, value); };
}

}  // namespace hotline
