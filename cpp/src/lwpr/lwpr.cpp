#include "lwsw/lwpr/lwpr.hpp"

#include <algorithm>

#include "blend.hpp"
#include "derivatives.hpp"
#include "schedule.hpp"

namespace lwsw {
namespace {

using lwpr::Output;
using lwpr::Settings;

/// By default, learning keeps a field at least this active wherever there are data.
constexpr double kFullCoverage = 0.1;

struct Query {
  Query(const Settings& settings, const double* x) noexcept { settings.normalise(x, values); }
  alignas(lwpr::kCacheLine) double values[kMaxInputs];
};

void differentiate_all(const Settings& settings, const std::vector<Output>& outputs,
                       const double* x, double* lwpr::Derivatives::* which, double* results,
                       std::size_t stride) {
  const Query query(settings, x);
  for (std::size_t output = 0; output < outputs.size(); ++output) {
    lwpr::Derivatives wanted;
    wanted.*which = results + output * stride;
    differentiate(settings, outputs[output], settings.scales.outputs[output], query.values, wanted);
  }
}

}  // namespace

Lwpr::Lwpr(std::size_t n_in, std::size_t n_out, const LwprParameters& parameters)
    : Regressor(n_in, n_out),
      settings_(n_in, n_out, parameters),
      scaler_(n_in, n_out),
      rest_(n_in),
      outputs_(n_out, Output(settings_)),
      input_mean_(n_in),
      input_variance_(n_in) {}

void Lwpr::predict_output(std::size_t output, const double* x, const double* normalised, double* y,
                          double* deviation) const noexcept {
  const bool with_deviation = deviation != nullptr && !scaler_.moves_constant(x);
  const lwpr::Answer answer = lwpr::answer(settings_, outputs_[output], normalised, with_deviation);
  y[output] = answer.value * settings_.scales.outputs[output];
  if (deviation != nullptr) deviation[output] = answer.deviation * settings_.scales.outputs[output];
}

void Lwpr::predict(const double* x, double* y, double* deviation) const noexcept {
  const Query query(settings_, x);
  for (std::size_t output = 0; output < n_out(); ++output) {
    predict_output(output, x, query.values, y, deviation);
  }
}

void Lwpr::predict_rows(Rows x, double* y, double* deviation) const {
  if (x.count == 1) return predict(x[0], y, deviation);
  const auto predict_range = [&](std::size_t begin, std::size_t end) {
    for (std::size_t output = 0; output < n_out(); ++output) {
      for (std::size_t row = begin; row < end; ++row) {
        const Query query(settings_, x[row]);
        predict_output(output, x[row], query.values, y + row * n_out(),
                       deviation != nullptr ? deviation + row * n_out() : nullptr);
      }
    }
  };
  spread_rows(settings_, outputs_, x.count, deviation != nullptr ? 2 : 1, std::cref(predict_range));
}

double Lwpr::coverage(const double* x) const noexcept {
  if (scaler_.moves_constant(x)) return 0;
  const Query query(settings_, x);
  double least = kFullCoverage;
  for (const Output& output : outputs_) {
    const auto nearest = nearest_field(output.table, query.values);
    if (!nearest || output.table.trusted[nearest->index] == 0) return 0;
    const double activation = settings_.kernel.at(nearest->distance);
    least = std::min(least, activation > settings_.given.cutoff ? activation : 0);
  }
  return least / kFullCoverage;
}

void Lwpr::max_activation(const double* x, double* activations) const noexcept {
  const Query query(settings_, x);
  for (const Output& output : outputs_) {
    *activations++ =
        settings_.kernel.at(answer(settings_, output, query.values, false).least_distance);
  }
}

void Lwpr::jacobian(const double* x, double* derivatives) const {
  differentiate_all(settings_, outputs_, x, &lwpr::Derivatives::gradient, derivatives, n_in());
}

void Lwpr::hessian(const double* x, double* derivatives) const {
  differentiate_all(settings_, outputs_, x, &lwpr::Derivatives::hessian, derivatives,
                    n_in() * n_in());
}

void Lwpr::deviation_jacobian(const double* x, double* derivatives) const {
  differentiate_all(settings_, outputs_, x, &lwpr::Derivatives::deviation_gradient, derivatives,
                    n_in());
}

void Lwpr::set_parameters(const ParameterValues& values) {
  LwprParameters changed = settings_.given;
  if (values.count("init_M") != 0) changed.init_D.clear();
  if (values.count("init_D") != 0) changed.init_M.clear();
  assign(changed.declare(), values);
  if (changed.automatic() && !settings_.given.automatic() && n_data_ > 0) {
    throw std::invalid_argument("a model that has learnt cannot change to automatic scaling");
  }
  if (!changed.automatic()) {
    if (changed.norm_in.empty()) changed.norm_in = scaler_.scales().inputs;
    if (changed.norm_out.empty()) changed.norm_out = scaler_.scales().outputs;
  }
  settings_ = Settings(n_in(), n_out(), changed, scaler_.scales());
  if (!changed.automatic()) scaler_ = lwpr::Scaler(n_in(), n_out());
  for (Output& output : outputs_) {
    if (settings_.dense && !output.table.dense) output.table.make_dense(settings_);
  }
}

ParameterValues Lwpr::parameters() const {
  LwprParameters given = settings_.given;
  return values_of(given.declare());
}

std::vector<std::size_t> Lwpr::n_models() const {
  std::vector<std::size_t> counts;
  counts.reserve(n_out());
  for (const Output& output : outputs_) counts.push_back(output.table.size());
  return counts;
}

lwpr::FieldRecord Lwpr::field(std::size_t output, std::size_t index) const {
  if (output >= n_out() || index >= outputs_[output].table.size()) {
    throw std::out_of_range("output " + std::to_string(output) + " has no field " +
                            std::to_string(index));
  }
  return outputs_[output].table.record(settings_, index);
}

void Lwpr::serialize(Archive& archive) {
  LwprParameters given = archive.loading() ? LwprParameters() : settings_.given;
  lwsw::serialize(archive, given.declare());
  archive(scaler_, rest_, n_data_, input_mean_, input_variance_);
  archive.require(input_mean_.size() == n_in() && input_variance_.size() == n_in(),
                  "its sizes disagree");
  if (archive.loading()) {
    settings_ = Settings(n_in(), n_out(), given, scaler_.scales());
    outputs_.assign(n_out(), Output(settings_));
  }
  for (Output& output : outputs_) archive(output);
}

}  // namespace lwsw
