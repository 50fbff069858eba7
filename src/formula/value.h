// What a formula computes with: an exact integer, a real number, or "unknown".
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>

namespace hotline::formula {

// Wide enough for a day of clock cycles times 10^9, many times over.
using Wide = __int128_t;

enum class Type : uint8_t { Integer, Real };

class Value {
 public:
  Value() = default;  // Unknown.

  static Value of_integer(Wide number) { return {Kind::Integer, number, 0}; }
  // Infinity and NaN are unknown.
  static Value of_real(double number) {
    return std::isfinite(number) ? Value(Kind::Real, 0, number) : Value();
  }
  static Value of_real(std::optional<double> number) { return number ? of_real(*number) : Value(); }

  bool is_known() const { return kind_ != Kind::Unknown; }
  bool is_integer() const { return kind_ == Kind::Integer; }
  bool is_true() const { return integer_ != 0 || real_ != 0; }

  // For a value of that type.
  Wide integer() const { return integer_; }
  double real() const { return real_; }

  // A value of any type.
  std::optional<double> number() const {
    if (!is_known()) return std::nullopt;
    return is_integer() ? static_cast<double>(integer_) : real_;
  }

  bool operator==(const Value&) const = default;

 private:
  enum class Kind : uint8_t { Unknown, Integer, Real };

  Value(Kind kind, Wide integer, double real) : integer_(integer), real_(real), kind_(kind) {}

  Wide integer_ = 0;
  double real_ = 0;
  Kind kind_ = Kind::Unknown;
};

}  // namespace hotline::formula
