#include "lwsw/common/regressor.hpp"

#include <algorithm>
#include <stdexcept>

namespace lwsw {

Regressor::Regressor(std::size_t n_in, std::size_t n_out) : n_in_(n_in), n_out_(n_out) {
  if (n_in < 1 || n_in > kMaxInputs) {
    throw std::invalid_argument("n_in must be from 1 to " + std::to_string(kMaxInputs));
  }
  if (n_out < 1 || n_out > kMaxOutputs) {
    throw std::invalid_argument("n_out must be from 1 to " + std::to_string(kMaxOutputs));
  }
}

void Regressor::update(Rows x, Rows y, const double* weights) {
  check(x, y, weights);
  learn(x, y, weights);
}

void Regressor::fit(Rows x, Rows y, const double* weights) {
  check(x, y, weights);
  if (x.count == 0) throw std::invalid_argument("fit needs at least one row");
  learn_afresh(x, y, weights);
}

void Regressor::predict_rows(Rows x, double* y, double* deviation) const {
  for (std::size_t row = 0; row < x.count; ++row) {
    predict(x[row], y + row * n_out_, deviation != nullptr ? deviation + row * n_out_ : nullptr);
  }
}

void Regressor::check(Rows x, Rows y, const double* weights) const {
  require_rows("X", x, x.count, n_in_);
  require_rows("Y", y, x.count, n_out_);
  if (weights == nullptr) return;
  require_rows("sample_weight", {weights, x.count, 1}, x.count, 1);
  if (std::any_of(weights, weights + x.count, [](double weight) { return weight < 0; })) {
    throw std::invalid_argument("sample_weight must not be negative");
  }
}

}  // namespace lwsw
