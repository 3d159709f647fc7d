#pragma once

namespace lwsw {

inline constexpr double kPi = 3.14159265358979323846;

}  // namespace lwsw
