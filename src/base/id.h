// Row numbers that cannot be mixed up: each table has an id type of its own.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <utility>
#include <vector>

namespace hotline {

// Trivially constructible, so that large columns of ids can start uninitialised.
template <typename Tag>
struct Id {
  uint32_t value;

  static constexpr Id none() { return {UINT32_MAX}; }
  static constexpr Id at(size_t index) { return {static_cast<uint32_t>(index)}; }
  constexpr bool valid() const { return value != UINT32_MAX; }
  constexpr auto operator<=>(const Id&) const = default;

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, Id id) {  // NOLINT(readability-identifier-naming)
    return Hash::combine(std::move(hash), id.value);
  }
};

// A vector that is indexed by one kind of id.
template <typename RowId, typename Row>
class Table : public std::vector<Row> {
  using Rows = std::vector<Row>;

 public:
  using Rows::Rows;

  decltype(auto) operator[](RowId id) { return Rows::operator[](id.value); }
  decltype(auto) operator[](RowId id) const { return Rows::operator[](id.value); }

  RowId add(Row row) {
    Rows::push_back(std::move(row));
    return RowId::at(Rows::size() - 1);
  }

  auto ids() const {
    return std::views::iota(size_t{0}, Rows::size()) | std::views::transform(RowId::at);
  }
};

}  // namespace hotline
