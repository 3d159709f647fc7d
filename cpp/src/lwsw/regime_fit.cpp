#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "lwsw/common/kernels.hpp"
#include "lwsw/common/linear_algebra.hpp"
#include "lwsw/lwsw/projection.hpp"

namespace lwsw {
namespace {

using switching::add_scaled;
using switching::add_squares;

constexpr std::size_t kMostCoefficients = 480;
constexpr std::size_t kSketchCoefficients = 100;
/// A field's width, over the farthest that any sample lies from a centre.
constexpr double kOverlap = 1.05;
constexpr std::array kRidges{3.0, 0.5, 0.1, 1e-2, 1e-3, 1e-4, 1e-6, 1e-8};
constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// The search for the fields of one regime.
class Fitter {
 public:
  Fitter(const Background& background, const Samples& samples, std::size_t most_coefficients)
      : background_(background),
        samples_(samples),
        n_in_(samples.x.size()),
        n_out_(samples.y.size()),
        most_coefficients_(most_coefficients) {
    const switching::LinearStatistics statistics(samples, samples.weight);
    const Indices all = switching::spaced_rows(samples.size(), samples.size());
    Regime& plain = best_;
    plain.trend = background.regress(statistics);
    plain.inputs = {statistics.mean_x, samples.x, all};
    plain.outputs = {statistics.mean_y, samples.y, all};
    plain.projection.resize(n_in_);
    plain.blend = Blend(1, n_out_);
    for (double weight : samples.weight)
      roots_.push_back(std::sqrt(weight / background.redundancy));
    count_ = switching::dot(roots_, roots_);
    Vector squares;
    for (std::size_t o = 0; o < n_out_; ++o) {
      Column error =
          switching::affine(samples.x, &plain.trend.slope[o * n_in_], plain.trend.offset[o]);
      for (std::size_t k = 0; k < error.size(); ++k)
        error[k] = roots_[k] * (samples.y[o][k] - error[k]);
      squares.push_back(switching::dot(error, error));
      residuals_.push_back(std::move(error));
    }
    plain.complexity = 0.5 * n_out_ * (n_in_ + 2) * std::log(count_ + 2);
    trend_complexity_ = plain.complexity;
    least_cost_ = misfit(squares) + plain.complexity;
  }

  const Regime& best() const noexcept { return best_; }
  double least_cost() const noexcept { return least_cost_; }

  /// Tries more fields than `fields`, or else fewer, for as long as that pays.
  void search(const Vector& projection, std::size_t fields) {
    const std::size_t most = most_fields(projection.size() / n_in_);
    if (most < 2) return;
    fields = std::clamp<std::size_t>(fields, 2, most);
    const double first = attempt(projection, fields);
    double least = first;
    // The evidence wavers with where the fields happen to fall, so one setback is forgiven.
    for (std::size_t more = fields, setbacks = 0; more < most && setbacks < 2;) {
      more = std::min(most, more + std::max<std::size_t>(more / 2, 2));
      const double found = attempt(projection, more);
      setbacks = found > least - 1 ? setbacks + 1 : 0;
      least = std::min(least, found);
    }
    if (least < first - 1) return;
    for (std::size_t fewer = 2 * fields / 3; fewer >= 2; fewer = 2 * fewer / 3) {
      const double found = attempt(projection, fewer);
      if (found > least) break;
      least = found;
    }
  }

  void repeat(const Regime& earlier) {
    if (const std::size_t fields = std::min(earlier.blend.size(), most_fields(earlier.blend.n_in));
        fields >= 2)
      attempt(earlier.projection, fields);
  }

 private:
  std::size_t most_fields(std::size_t rank) const noexcept {
    return std::min(most_coefficients_, static_cast<std::size_t>(count_)) / (rank + 1);
  }

  /// The negative log likelihood, from each output's squared error.
  double misfit(const Vector& squares) const {
    double total = 0;
    for (std::size_t o = 0; o < n_out_; ++o) {
      const double variance = squares[o] / (count_ + 1e-30);
      total += 0.5 * count_ * std::log(std::max(variance, background_.least_variance[o]));
    }
    return total;
  }

  /// Puts each field at the sample farthest from all before it, and sizes them to overlap well.
  /// Returns each field's regressors for all samples, weighted as in the blend, as padded rows.
  Vector place_fields(Regime& regime, std::size_t fields) const {
    const std::size_t rank = regime.blend.n_in, count = samples_.size(), length = padded(count);
    std::vector<Column> z, distances;
    for (std::size_t r = 0; r < rank; ++r) {
      z.push_back(switching::affine(samples_.x, &regime.projection[r * n_in_], 0));
    }
    Column nearest(count);
    for (const Column& column : z) add_squares(nearest, 1, column, switching::sum(column) / count);
    for (std::size_t field = 0; field < fields; ++field) {
      const std::size_t row = std::max_element(nearest.begin(), nearest.end()) - nearest.begin();
      Column& distance = distances.emplace_back(count);
      for (const Column& column : z) {
        regime.blend.centres.push_back(column[row]);
        add_squares(distance, 1, column, column[row]);
      }
      for (std::size_t k = 0; k < count; ++k) {
        nearest[k] = field == 0 ? distance[k] : std::min(nearest[k], distance[k]);
      }
    }
    const double width =
        kOverlap * std::sqrt(*std::max_element(nearest.begin(), nearest.end())) + 1e-30;
    regime.blend.metric.assign(rank, 1 / width);
    regime.blend.fade = 0.05;

    Column shares(count, regime.blend.fade);
    for (Column& distance : distances) {
      for (double& value : distance) value = Blend::activation(value / (width * width));
      add_scaled(shares.data(), 1, distance.data(), count);
    }
    for (std::size_t k = 0; k < count; ++k) shares[k] = roots_[k] / shares[k];
    Vector design(padded(fields * (rank + 1)) * length);
    for (std::size_t field = 0; field < fields; ++field) {
      double* level = &design[field * (rank + 1) * length];
      for (std::size_t k = 0; k < count; ++k) level[k] = distances[field][k] * shares[k];
      for (std::size_t r = 0; r < rank; ++r) {
        double* slope = level + (r + 1) * length;
        const double centre = regime.blend.centres[field * rank + r];
        for (std::size_t k = 0; k < count; ++k)
          slope[k] = level[k] * (z[r][k] - centre) * (1 / width);
      }
    }
    return design;
  }

  /// Fits this many fields, keeps the result if it is the best so far, and returns its cost.
  double attempt(const Vector& projection, std::size_t fields) {
    const std::size_t rank = projection.size() / n_in_, length = padded(samples_.size());
    const std::size_t size = fields * (rank + 1);
    Regime regime = best_;
    regime.projection = projection;
    regime.blend = Blend(rank, n_out_);
    regime.blend.models.resize(size * n_out_);
    const Vector design = place_fields(regime, fields);
    Square gram(padded(size));
    add_gram(gram, design.data(), length);
    std::vector<Vector> moments(n_out_, Vector(gram.size));
    for (std::size_t o = 0; o < n_out_; ++o) {
      for (std::size_t j = 0; j < size; ++j) {
        moments[o][j] = switching::dot(&design[j * length], residuals_[o].data(), samples_.size());
      }
    }

    double least = kInfinity;
    // The ridge falls for as long as that pays.
    for (const double ridge : kRidges) {
      Square factor = gram;
      for (std::size_t j = 0; j < factor.size; ++j) factor[j][j] += ridge;
      factorise(factor);
      double occam = 0;
      for (std::size_t j = 0; j < size; ++j) occam += std::log(factor[j][j] / std::sqrt(ridge));
      Vector squares;
      for (std::size_t o = 0; o < n_out_; ++o) {
        Vector weights = moments[o];
        solve_lower(factor, weights.data());
        const double left =
            switching::dot(residuals_[o], residuals_[o]) - switching::dot(weights, weights);
        squares.push_back(std::max(left, 0.0));
        regime.trend.variance[o] = std::max(left / count_, background_.least_variance[o]);
        solve_upper(factor, weights.data());
        for (std::size_t j = 0; j < size; ++j) {
          const std::size_t field = j / (rank + 1), term = j % (rank + 1);
          regime.blend.models[(field * n_out_ + o) * (rank + 1) + term] =
              term == 0 ? weights[j] : weights[j] * regime.blend.metric[0];
        }
      }
      // The projection and the ridge were chosen from the same samples, which has its price.
      regime.complexity = trend_complexity_ + n_out_ * occam + 2.0 * (n_in_ + 1);
      const double found = misfit(squares) + regime.complexity;
      if (!(found < least)) break;
      least = found;
      if (found < least_cost_) best_ = regime, least_cost_ = found;
    }
    return least;
  }

  const Background& background_;
  const Samples& samples_;
  std::size_t n_in_, n_out_, most_coefficients_;
  Column roots_;                   ///< Of each sample's weight.
  double count_ = 0;               ///< Of independent samples.
  std::vector<Column> residuals_;  ///< Of the trend, weighted.
  double trend_complexity_ = 0;
  Regime best_;
  double least_cost_ = 0;  ///< The negative log evidence, up to a constant.
};

Regime search(const Background& background, const Samples& samples, const Regime* earlier,
              std::size_t most_coefficients) {
  Fitter fitter(background, samples, most_coefficients);
  if (earlier != nullptr) {
    fitter.search(earlier->projection, earlier->blend.size());
  } else {
    if (samples.x.size() > 2)
      fitter.search(hessian_projection(background, samples, fitter.best().trend), 3);
    fitter.search(even_projection(background), 3);
  }
  for (int round = 0; round < (earlier != nullptr ? 1 : 5) && samples.x.size() > 1; ++round) {
    const double before = fitter.least_cost();
    if (fitter.best().blend.size() == 0) break;
    fitter.search(bent_projection(background, samples, fitter.best()), fitter.best().blend.size());
    if (fitter.least_cost() > before - 2) break;
  }
  return fitter.best();
}

}  // namespace

Regime sketch_regime(const Background& background, const Samples& samples) {
  const auto enough = static_cast<std::size_t>(2000 * std::sqrt(background.redundancy));
  return search(background, samples.subset(switching::spaced_rows(samples.size(), enough)), nullptr,
                kSketchCoefficients);
}

Regime fit_regime(const Background& background, const Samples& samples, const Regime* earlier) {
  if (earlier != nullptr && earlier->blend.size() > 0)
    return search(background, samples, earlier, kMostCoefficients);
  const Regime sketch = sketch_regime(background, samples);
  if (sketch.blend.size() > 0) return search(background, samples, &sketch, kMostCoefficients);
  return search(background, samples, nullptr, kMostCoefficients);
}

Regime refit_regime(const Background& background, const Samples& samples, const Regime& earlier) {
  Fitter fitter(background, samples, kMostCoefficients);
  fitter.repeat(earlier);
  return fitter.best();
}

}  // namespace lwsw
