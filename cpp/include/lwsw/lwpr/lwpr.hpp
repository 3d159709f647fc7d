#pragma once

#include <string_view>

#include "lwsw/common/regressor.hpp"
#include "lwsw/lwpr/output.hpp"
#include "lwsw/lwpr/scaling.hpp"

namespace lwsw {

/// Locally weighted projection regression (Vijayakumar, D'Souza and Schaal 2005), with the
/// parameters and results of the reference library (Klanke et al. 2008). See docs/lwpr.md.
class Lwpr final : public Regressor {
 public:
  static constexpr const char* kKind = "lwpr";

  /// Throws std::invalid_argument.
  Lwpr(std::size_t n_in, std::size_t n_out, const LwprParameters& parameters = {});

  /// `update` that also writes n_out values for each row, to each array that is not null: the fit
  /// after learning the row (0 if no trusted field learnt it), and the largest activation before.
  void update_and_report(Rows x, Rows y, const double* weights, double* fits, double* activations);

  void predict(const double* x, double* y, double* deviation) const noexcept override;
  void predict_rows(Rows x, double* y, double* deviation) const override;
  double coverage(const double* x) const noexcept override;
  /// Writes each output's largest activation, of trusted fields or not.
  void max_activation(const double* x, double* activations) const noexcept;
  void jacobian(const double* x, double* derivatives) const override;
  void hessian(const double* x, double* derivatives) const override;
  /// Writes n_out x n_in derivatives of the standard deviation; 0 where that is 0 or infinite.
  void deviation_jacobian(const double* x, double* derivatives) const;

  /// Changes the named parameters, all or none; the fields stay. Giving norm_in, init_D or init_M
  /// ends automatic scaling, and keeps the scales chosen so far. Throws std::invalid_argument.
  void set_parameters(const ParameterValues& values);
  ParameterValues parameters() const override;
  /// The parameters with the scales and matrices that are in use.
  const lwpr::Settings& settings() const noexcept { return settings_; }

  /// Samples learnt, and the mean and variance of their inputs.
  std::uint64_t n_data() const noexcept { return n_data_; }
  const std::vector<double>& input_mean() const noexcept { return input_mean_; }
  const std::vector<double>& input_variance() const noexcept { return input_variance_; }
  std::vector<std::size_t> n_models() const override;
  /// These two throw std::out_of_range.
  lwpr::OutputCounts counts(std::size_t output) const { return outputs_.at(output).counts; }
  lwpr::FieldRecord field(std::size_t output, std::size_t index) const;

  /// The bytes of a `.bin` file of the reference library. Both throw ModelFileError.
  std::string to_reference_bytes() const;
  static std::unique_ptr<Lwpr> from_reference_bytes(std::string_view bytes);

  std::string kind() const override { return kKind; }
  std::unique_ptr<Regressor> clone() const override { return std::make_unique<Lwpr>(*this); }
  void serialize(Archive& archive) override;

 private:
  /// Where `update_and_report` writes.
  struct Report {
    double* fits = nullptr;
    double* activations = nullptr;
  };

  void learn(Rows x, Rows y, const double* weights) override;
  void learn_afresh(Rows x, Rows y, const double* weights) override;
  void learn_stream(const lwpr::Data& data, Report report);
  /// `resting` has a flag for each of the `count` rows from `first` on.
  void learn_block(const lwpr::Data& data, std::size_t first, std::size_t count,
                   const bool* resting, Report report);
  /// Replaces all fields by what shuffled passes over the data make.
  void relearn(const lwpr::Data& data, std::size_t passes);
  void count_input(const double* x) noexcept;
  void predict_output(std::size_t output, const double* x, const double* normalised, double* y,
                      double* deviation) const noexcept;

  lwpr::Settings settings_;
  lwpr::Scaler scaler_;
  lwpr::RestDetector rest_;
  std::vector<lwpr::Output> outputs_;
  std::uint64_t n_data_ = 0;
  std::vector<double> input_mean_;
  std::vector<double> input_variance_;
};

}  // namespace lwsw
