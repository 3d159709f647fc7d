#pragma once

#include "lwsw/lwsw/blender.hpp"
#include "lwsw/lwsw/partition.hpp"
#include "lwsw/switching/switching_model.hpp"

namespace lwsw {

struct LwswParameters {
  std::int64_t seed = 0;

  Parameters declare();
};

/// Blends local models where a function is smooth, and switches by sigmoids where it jumps.
/// A SwitchingModel keeps samples and finds the jumps. From time to time its pieces are joined into
/// smooth regimes; in between, each regime learns its own errors in fields of a second, quick kind.
class LWSW final : public Regressor {
 public:
  static constexpr const char* kKind = "lwsw";

  LWSW(std::size_t n_in, std::size_t n_out, LwswParameters parameters = {});

  void predict(const double* x, double* y, double* deviation) const noexcept override;
  double coverage(const double* x) const noexcept override { return pieces_.coverage(x); }
  void jacobian(const double* x, double* derivatives) const override;
  void hessian(const double* x, double* derivatives) const override;
  const Partition& partition() const noexcept { return partition_; }

  std::vector<std::size_t> n_models() const override;
  ParameterValues parameters() const override;
  std::string kind() const override { return kKind; }
  std::unique_ptr<Regressor> clone() const override { return std::make_unique<LWSW>(*this); }
  void serialize(Archive& archive) override;

 private:
  void learn(Rows x, Rows y, const double* weights) override;
  void learn_afresh(Rows x, Rows y, const double* weights) override;
  /// Judges the answer for a sample, and lets the quick fields learn its error.
  void follow(const double* x, const double* y);
  void rebuild();
  Blender new_blender() const;
  /// How much of the quick fields' answer has proved worth adding, from 0 to 1.
  double quick_share() const noexcept;
  void answer(std::size_t regime, const double* x, double* y) const noexcept;
  void differentiate(const double* x, double* first, double* second) const;

  LwswParameters parameters_;
  SwitchingModel pieces_;
  Partition partition_;
  std::vector<Blender> quick_;  ///< Per regime.
  /// Fading sums, in noise variances: of quick answer times error, and of quick answer squared.
  double agreement_ = 0, quick_energy_ = 0;
  double inflation_ = 1;  ///< Of the squared errors on new samples, over the regimes' variances.
  std::uint64_t count_ = 0;
  double urgency_ = 0;  ///< Samples since the last rebuild; those that surprised count for more.
  double patience_ = 0;
};

}  // namespace lwsw
