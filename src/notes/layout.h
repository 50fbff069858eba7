// How the body of a note begins.
#pragma once

#include <array>
#include <cstdint>

namespace hotline::notes {

constexpr std::array<char, 8> kSignature = {'H', 'O', 'T', 'L', 'I', 'N', 'E', 0};

enum class Kind : uint16_t {  // NOLINT(performance-enum-size): the size on disk
  Roles = 1,
  Symbols,
  Series,
  Span,
  Overload,
  Warning,
  Finished,
};

struct NoteHeader {
  std::array<char, 8> signature;
  uint16_t version;
  Kind kind;
  uint32_t size;  // Of what follows, without the record's padding.
};

}  // namespace hotline::notes
