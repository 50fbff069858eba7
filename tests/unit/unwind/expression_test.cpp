#include "unwind/expression.h"

#include <gtest/gtest.h>

#include <vector>

namespace hotline::unwind {
namespace {

using Lack = Value::Lack;

Value value_of(const std::vector<uint8_t>& code, uint64_t program_counter = 0) {
  Registers registers;
  registers.set(7, 1000);
  registers.set(kProgramCounter, program_counter);
  const std::array<uint64_t, 2> stack = {11, 22};
  return evaluate(std::as_bytes(std::span(code)), std::nullopt, x86_64_machine(), registers,
                  {1000, std::as_bytes(std::span(stack))});
}

TEST(Expression, FollowsAPltStubAcrossItsPush) {
  // rsp + 8 + (((rip & 15) >= 11) << 3)
  const std::vector<uint8_t> stub = {0x77, 8, 0x80, 0, 0x3f, 0x1a, 0x3b, 0x2a, 0x33, 0x24, 0x22};
  EXPECT_EQ(value_of(stub, 0x1036).number, 1008U);
  EXPECT_EQ(value_of(stub, 0x103b).number, 1016U);
}

TEST(Expression, SaysWhatItLacks) {
  EXPECT_EQ(value_of({0x77, 8, 0x06}).number, 22U);                   // *(rsp + 8)
  EXPECT_EQ(value_of({0x77, 16, 0x06}).lack, Lack::Memory);           // *(rsp + 16)
  EXPECT_EQ(value_of({0x73, 0}).lack, Lack::Register);                // rbx
  EXPECT_EQ(value_of({0x22}).lack, Lack::Understanding);              // plus, of nothing
  EXPECT_EQ(value_of({0x2f, 0xfd, 0xff}).lack, Lack::Understanding);  // skip, to itself
}

}  // namespace
}  // namespace hotline::unwind
