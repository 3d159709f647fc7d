#pragma once

#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "lwsw/common/archive.hpp"

namespace lwsw {

/// SplitMix64: the same numbers with every standard library, from eight bytes of state.
class Random {
 public:
  explicit Random(std::uint64_t seed = 0) : state_(seed) {}

  std::size_t below(std::size_t count) noexcept { return next() % count; }
  /// From 0 up to 1.
  double uniform() noexcept { return static_cast<double>(next() >> 11U) * 0x1p-53; }
  /// The numbers below `count`, in random order.
  std::vector<std::size_t> permutation(std::size_t count) {
    std::vector<std::size_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    for (std::size_t k = count; k > 1; --k) std::swap(order[k - 1], order[below(k)]);
    return order;
  }
  void serialize(Archive& archive) { archive(state_); }

 private:
  std::uint64_t next() noexcept {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31U);
  }

  std::uint64_t state_;
};

}  // namespace lwsw
