#pragma once

#include "lwsw/common/regressor.hpp"
#include "lwsw/switching/family.hpp"

namespace lwsw {

/// Linear pieces with products of sigmoids to switch between them (Toussaint and Vijayakumar 2005).
/// All outputs share the pieces, whose numbers may change whenever the model learns.
class SwitchingModel final : public Regressor {
 public:
  static constexpr const char* kKind = "switching";

  SwitchingModel(std::size_t n_in, std::size_t n_out,
                 const switching::FamilyParameters& parameters = {});

  /// The answer of the most likely piece (equation 6).
  void predict(const double* x, double* y, double* deviation) const noexcept override;
  /// The answers of the pieces, weighted by their probabilities (figure 4b).
  void predict_averaged(const double* x, double* y) const noexcept;
  double coverage(const double* x) const noexcept override;
  void jacobian(const double* x, double* derivatives) const override;
  void hessian(const double* x, double* derivatives) const override;

  /// The pieces that may be active at `x`, most likely first; none before the first sample.
  switching::Candidates regimes(const double* x) const noexcept;
  /// The eligible piece that fits a sample best (section 3), and its mean squared error.
  /// Throws std::invalid_argument before the first sample.
  std::pair<std::size_t, double> best_fit(const double* x, const double* y) const;
  const switching::Family& family() const noexcept { return family_; }

  std::vector<std::size_t> n_models() const override;
  ParameterValues parameters() const override;
  std::string kind() const override { return kKind; }
  std::unique_ptr<Regressor> clone() const override;
  void serialize(Archive& archive) override { archive(family_); }

 private:
  void learn(Rows x, Rows y, const double* weights) override;
  void learn_afresh(Rows x, Rows y, const double* weights) override;

  switching::Family family_;
};

}  // namespace lwsw
