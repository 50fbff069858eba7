// Arrays of the page's JSON. Long tables are written as a column for each field.
#pragma once

#include <functional>
#include <string_view>

#include "base/json_writer.h"

namespace hotline::html {

// An array of one value for each row.
template <typename Rows, typename ValueOf = std::identity>
void write_column(JsonWriter& json, std::string_view name, const Rows& rows,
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

}  // namespace hotline::html
