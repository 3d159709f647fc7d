#include <algorithm>

#include "lwsw/lwpr/lwpr.hpp"
#include "schedule.hpp"

namespace lwsw {
namespace {

using lwpr::Data;
using lwpr::Output;
using lwpr::Sample;
using lwpr::Settings;

/// Threads meet once for this many rows.
constexpr std::size_t kBlockRows = 1024;
/// Fields need thousands of samples to settle, so `fit` goes through a small set more often.
constexpr std::size_t kSettlingSamples = 40000;
constexpr std::size_t kFewestPasses = 3;
constexpr std::size_t kMostPasses = 100;

Sample sample_of(const Settings& settings, const Data& data, std::size_t row, std::size_t output,
                 double* normalised) {
  settings.normalise(data.x[row], normalised);
  return {normalised, data.y[row][output] / settings.scales.outputs[output], data.weight(row)};
}

/// The rows that have weight. Only the ratios of weights matter to `fit`, so their mean is made 1.
struct WeightedRows {
  explicit WeightedRows(const Data& all) : data(all) {
    if (all.weights == nullptr) return;
    for (std::size_t row = 0; row < all.x.count; ++row) {
      if (all.weights[row] == 0) continue;
      x.insert(x.end(), all.x[row], all.x[row + 1]);
      y.insert(y.end(), all.y[row], all.y[row + 1]);
      weights.push_back(all.weights[row]);
    }
    const std::size_t count = weights.size();
    if (count == 0) throw std::invalid_argument("sample_weight is zero for all rows");
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (double& weight : weights) {
      weight = std::max(weight * static_cast<double>(count) / total, 1e-300);
    }
    data = {{x.data(), count, all.x.width}, {y.data(), count, all.y.width}, weights.data()};
  }

  std::vector<double> x;
  std::vector<double> y;
  std::vector<double> weights;
  Data data;
};

}  // namespace

void Lwpr::update_and_report(Rows x, Rows y, const double* weights, double* fits,
                             double* activations) {
  check(x, y, weights);
  learn_stream({x, y, weights}, {fits, activations});
}

void Lwpr::learn(Rows x, Rows y, const double* weights) { learn_stream({x, y, weights}, {}); }

void Lwpr::learn_stream(const Data& data, Report report) {
  // What concerns all outputs is decided row by row; then each output can run ahead on its own.
  std::array<bool, kBlockRows> resting;
  std::size_t first = 0;
  for (std::size_t row = 0; row < data.x.count; ++row) {
    const std::size_t count = row + 1 - first;
    bool rescaled = false;
    if (data.weight(row) > 0) {
      count_input(data.x[row]);
      resting[count - 1] = rest_.rests_at(settings_, data.x[row]);
      rescaled = settings_.given.automatic() &&
                 scaler_.observe(data.x[row], data.y[row], data.weight(row), resting[count - 1]);
    }
    if (!rescaled && count < kBlockRows && row + 1 < data.x.count) continue;
    learn_block(data, first, count, resting.data(), report);
    first = row + 1;
    if (rescaled) relearn(scaler_.memory(), kFewestPasses);
  }
}

void Lwpr::learn_block(const Data& data, std::size_t first, std::size_t count, const bool* resting,
                       Report report) {
  const auto lesson = [&](std::size_t output, std::size_t begin, std::size_t end, Crew* crew) {
    alignas(lwpr::kCacheLine) double x[kMaxInputs];
    for (std::size_t row = first + begin; row < first + end; ++row) {
      const Sample sample = sample_of(settings_, data, row, output, x);
      const lwpr::Outcome outcome =
          sample.weight > 0 ? outputs_[output].learn(settings_, sample, resting[row - first], crew)
                            : outputs_[output].pass_over(settings_, x);
      const std::size_t cell = row * n_out() + output;
      if (report.fits != nullptr)
        report.fits[cell] = outcome.fit * settings_.scales.outputs[output];
      if (report.activations != nullptr) {
        report.activations[cell] = settings_.kernel.at(outcome.least_distance);
      }
    }
  };
  teach(settings_, outputs_, count, std::cref(lesson));
}

void Lwpr::learn_afresh(Rows x, Rows y, const double* weights) {
  const WeightedRows weighted({x, y, weights});
  const Data& data = weighted.data;
  const std::size_t rows = data.x.count;
  *this = Lwpr(n_in(), n_out(), settings_.given);
  for (std::size_t row = 0; row < rows; ++row) count_input(data.x[row]);
  if (settings_.given.automatic()) scaler_.adopt(data);
  relearn(data, std::clamp(kSettlingSamples / rows, kFewestPasses, kMostPasses));
}

void Lwpr::relearn(const Data& data, std::size_t passes) {
  settings_ = Settings(n_in(), n_out(), settings_.given, scaler_.scales());
  for (std::size_t output = 0; output < n_out(); ++output) {
    std::vector<double> targets = lwpr::column_of(data.y, output);
    for (double& target : targets) target /= settings_.scales.outputs[output];
    const lwpr::Range tame = lwpr::tame_range(targets);
    outputs_[output] = Output(lwpr::FieldTable(settings_), tame, data.x.count);
    outputs_[output].counts.wild = std::count_if(
        targets.begin(), targets.end(), [&](double target) { return tame.excess(target) > 0; });
  }
  Random random;
  for (std::size_t pass = 0; pass < passes; ++pass) {
    const std::vector<std::size_t> order = random.permutation(data.x.count);
    for (std::size_t first = 0; first < data.x.count; first += kBlockRows) {
      teach(settings_, outputs_, std::min(kBlockRows, data.x.count - first),
            [&](std::size_t output, std::size_t begin, std::size_t end, Crew* crew) {
              alignas(lwpr::kCacheLine) double x[kMaxInputs];
              for (std::size_t k = first + begin; k < first + end; ++k) {
                const Sample sample = sample_of(settings_, data, order[k], output, x);
                outputs_[output].rehearse(settings_, sample, crew);
              }
            });
    }
  }
}

void Lwpr::count_input(const double* x) noexcept {
  const double share = 1 / static_cast<double>(++n_data_);
  for (std::size_t i = 0; i < n_in(); ++i) {
    input_mean_[i] += share * (x[i] - input_mean_[i]);
    const double offset = x[i] - input_mean_[i];
    input_variance_[i] += share * (offset * offset - input_variance_[i]);
  }
}

}  // namespace lwsw
