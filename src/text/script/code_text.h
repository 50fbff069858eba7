// The text of every location in one of the forms that `script` prints. A recording has far more
// frames than locations, so each is rendered once and a frame then costs one copy.
#pragma once

#include <string_view>
#include <vector>

#include "base/text_buffer.h"
#include "profile/profile.h"
#include "text/script/fields.h"

namespace hotline::text {

enum class CodeForm : uint8_t {
  Sample,        // On the sample's line.
  Frame,         // Lines of a stack.
  InlinedFrame,  // Those, after a line for each function that was inlined there.
  DataAddress,
  BranchAddress,
  BranchSymbol,
  BranchOffset,
};

class CodeText {
 public:
  CodeText(const Profile& profile, CodeForm form, FieldSet fields);

  std::string_view operator[](LocationId id) const { return texts_[id.value]; }

  // Those of `fields` that make a difference here.
  static FieldSet relevant(FieldSet fields) {
    return fields & FieldSet{Field::Sym, Field::SymOff, Field::Dso, Field::DsoOff, Field::SrcLine};
  }

 private:
  std::vector<TextBuffer> storage_;
  Column<std::string_view> texts_;
};

}  // namespace hotline::text
