#pragma once

#include "lwsw/common/regressor.hpp"
#include "lwsw/lwsw/blend.hpp"

namespace lwsw {

struct LwswParameters {
  std::vector<double> width;
  double shrinkage = 0.03;

  Parameters declare();
};

/// Local linear ridge models, learnt by recursive least squares. The outputs share the fields
/// and their covariances.
class LWSW final : public Regressor {
 public:
  static constexpr const char* kKind = "lwsw";

  LWSW(std::size_t n_in, std::size_t n_out, LwswParameters parameters = {});

  /// The part that predicts, without the learning state.
  const Blend& blend() const noexcept { return blend_; }

  void predict(const double* x, double* y, double* deviation) const noexcept override;
  double coverage(const double* x) const noexcept override;
  void jacobian(const double* x, double* derivatives) const override;
  void hessian(const double* x, double* derivatives) const override;
  std::vector<std::size_t> n_models() const override;
  ParameterValues parameters() const override;
  std::string kind() const override { return kKind; }
  std::unique_ptr<Regressor> clone() const override { return std::make_unique<LWSW>(*this); }
  void serialize(Archive& archive) override;

 private:
  void learn(Rows x, Rows y, const double* weights) override;
  void learn_afresh(Rows x, Rows y, const double* weights) override;
  void learn_one(const double* x, const double* y, double weight);
  void track_inputs(const double* x);
  /// Adds a field at `x`, in place of the longest unused one if there is no room. Returns its
  /// index.
  std::size_t add_field(const double* x);
  double prior_variance(std::size_t regressor) const noexcept;
  void update_field(std::size_t field, const double* x, const double* y, double weight);

  LwswParameters parameters_;
  Blend blend_;
  std::vector<double> covariances_;  ///< Per field, relative to the noise variance.
  std::vector<std::uint64_t> last_used_;
  std::uint64_t count_ = 0;
  std::vector<double> input_mean_;
  std::vector<double> input_variance_;
  std::vector<double> error_variance_;
};

}  // namespace lwsw
