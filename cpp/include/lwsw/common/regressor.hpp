#pragma once

#include <memory>
#include <string>
#include <vector>

#include "lwsw/common/archive.hpp"
#include "lwsw/common/parameters.hpp"
#include "lwsw/common/rows.hpp"

namespace lwsw {

/// Caps that let prediction keep its scratch space on the stack.
inline constexpr std::size_t kMaxInputs = 256;
inline constexpr std::size_t kMaxOutputs = 256;

/// An online learner of a function. Const members may run on any number of threads at once.
class Regressor {
 public:
  virtual ~Regressor() = default;

  std::size_t n_in() const noexcept { return n_in_; }
  std::size_t n_out() const noexcept { return n_out_; }

  /// Learns the rows in order. `weights` has one per row, or is null for all 1. Throws
  /// std::invalid_argument, having learnt nothing, if any value is unusable.
  void update(Rows x, Rows y, const double* weights = nullptr);
  /// Starts afresh on a whole data set. Checks its arguments as `update` does.
  void fit(Rows x, Rows y, const double* weights = nullptr);

  /// Writes n_out values and, unless `deviation` is null, their standard deviations, which are
  /// infinite where the model knows nothing. `x` must be usable. Never allocates or waits.
  virtual void predict(const double* x, double* y, double* deviation) const noexcept = 0;
  /// `predict` for each row, which a model may spread over threads.
  virtual void predict_rows(Rows x, double* y, double* deviation) const;
  /// How well data cover `x`, from 0 (not at all) to 1. Never allocates or waits.
  virtual double coverage(const double* x) const noexcept = 0;
  /// Writes n_out x n_in first derivatives, row-major.
  virtual void jacobian(const double* x, double* derivatives) const = 0;
  /// Writes n_out x n_in x n_in second derivatives, row-major.
  virtual void hessian(const double* x, double* derivatives) const = 0;

  /// Local models per output.
  virtual std::vector<std::size_t> n_models() const = 0;
  virtual ParameterValues parameters() const = 0;
  /// The name by which `make_regressor` and model files know this class.
  virtual std::string kind() const = 0;
  virtual std::unique_ptr<Regressor> clone() const = 0;
  /// Carries the whole learning state. Loading starts from a new model of the right dimensions.
  virtual void serialize(Archive& archive) = 0;

 protected:
  /// Throws std::invalid_argument past kMaxInputs or kMaxOutputs.
  Regressor(std::size_t n_in, std::size_t n_out);

  /// `update` and `fit`, with arguments already checked.
  virtual void learn(Rows x, Rows y, const double* weights) = 0;
  virtual void learn_afresh(Rows x, Rows y, const double* weights) = 0;
  /// Throws std::invalid_argument unless the arguments can be learnt.
  void check(Rows x, Rows y, const double* weights) const;

 private:
  std::size_t n_in_;
  std::size_t n_out_;
};

}  // namespace lwsw
