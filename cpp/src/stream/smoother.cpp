#include "lwsw/stream/smoother.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "lwsw/common/simd.hpp"

namespace lwsw {
namespace {

/// Taken about `centre`, so that a constant signal gives exactly itself and zero derivatives.
LWSW_VECTORISED double filter(const double* taps, const double* window, std::size_t length,
                              double centre) noexcept {
  double sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(16)
  for (std::size_t i = 0; i < length; ++i) sum += taps[i] * (window[i] - centre);
  return sum;
}

}  // namespace

void Smoother::reset(std::size_t signals, double period, double width) {
  const double reach = std::max(3.0, std::round(width / 2 / period));
  length_ = 2 * static_cast<std::size_t>(reach) + 1;
  // The triweight kernel: it never overshoots, and its second derivative still ends at zero.
  const auto kernel = [reach](double offset) {
    return std::pow(std::max(0.0, 1 - offset * offset / (reach * reach)), 3);
  };
  for (auto& taps : taps_) taps.resize(length_);
  for (std::size_t i = 0; i < length_; ++i) {
    const double offset = static_cast<double>(i) - reach;
    taps_[0][i] = kernel(offset);
    taps_[1][i] = (kernel(offset - 1) - kernel(offset + 1)) / (2 * period);
    taps_[2][i] = (kernel(offset - 1) - 2 * kernel(offset) + kernel(offset + 1)) / period / period;
  }
  const double total = std::accumulate(taps_[0].begin(), taps_[0].end(), 0.0);
  for (auto& taps : taps_) {
    for (double& tap : taps) tap /= total;
  }
  history_.assign(2 * length_ * signals, 0.0);
  next_ = filled_ = 0;
}

void Smoother::set(std::size_t signal, double value) noexcept {
  double* slot = history_.data() + 2 * length_ * signal + next_;
  slot[0] = slot[length_] = value;
}

bool Smoother::advance() noexcept {
  next_ = (next_ + 1) % length_;
  return ++filled_ >= length_;
}

double Smoother::derivative(std::size_t signal, std::size_t order) const noexcept {
  const double middle = centre(signal);
  return filter(taps_[order].data(), window(signal), length_, middle) + (order == 0 ? middle : 0);
}

}  // namespace lwsw
