#include <algorithm>
#include <array>
#include <limits>

#include "lwsw/common/model_file.hpp"
#include "lwsw/lwpr/lwpr.hpp"

// The reference library's .bin format, little-endian. Each part is listed once, for both reading
// and writing.
namespace lwsw {
namespace {

using lwpr::FieldRecord;
using Values = std::vector<double>;

constexpr std::int32_t kVersion = -1;
constexpr std::uint64_t kLargestCount = std::numeric_limits<std::int32_t>::max();
/// The reference has no way to leave an input out, but this scale has the same effect.
constexpr double kIgnoringScale = 1e100;

struct Codec {
  Archive& archive;

  void tag(std::string_view expected) {
    std::array<char, 4> found{};
    expected.copy(found.data(), found.size());
    archive(found);
    archive.require(std::string_view(found.data(), 4) == expected, "a marker is missing");
  }

  template <class Whole>
  void integer(Whole& value) {
    auto held = static_cast<std::int32_t>(std::min<std::uint64_t>(value, kLargestCount));
    archive(held);
    // The reference's sample counter wraps; any other negative number fails a later check.
    value = static_cast<Whole>(static_cast<std::uint32_t>(held));
  }

  void number(double& value) {
    archive(value);
    archive.require(std::isfinite(value), "it holds a number that is not finite");
  }

  void vector(Values& values, std::size_t count) {
    values.resize(count);
    for (double& value : values) number(value);
  }

  /// Row-major here, column-major in the file.
  void matrix(Values& values, std::size_t size) {
    values.resize(size * size);
    for (std::size_t column = 0; column < size; ++column) {
      for (std::size_t row = 0; row < size; ++row) number(values[row * size + column]);
    }
  }

  void field(FieldRecord& record, std::size_t n_in) {
    tag("[RF]");
    std::size_t count = record.counts.size();
    integer(count);
    archive.require(count >= 1 && count <= n_in, "a field has an impossible nReg");
    for (Values* values : {&record.metric, &record.factor, &record.step_sizes}) {
      matrix(*values, n_in);
    }
    number(record.mean_target);
    vector(record.coefficients, count);
    vector(record.centre, n_in);
    vector(record.direction_sums, count * n_in);
    vector(record.score_energies, count);
    vector(record.score_targets, count);
    for (Values* values : {&record.loading_sums, &record.directions, &record.loadings}) {
      vector(*values, count * n_in);
    }
    vector(record.error_traces, count);
    vector(record.square_traces, count);
    matrix(record.step_traces, n_in);
    matrix(record.log_step_sizes, n_in);
    vector(record.weights, count);
    vector(record.errors, count);
    number(record.fit_error);
    number(record.freedom);
    vector(record.counts, count);
    integer(record.trusted);
    vector(record.forgetting, count);
    vector(record.mean, n_in);
    vector(record.variance, n_in);
    Values last_activation_and_scores;  // They affect nothing.
    vector(last_activation_and_scores, 1 + count);
  }

  void output_start(std::size_t output, std::size_t& fields, std::uint64_t& pruned) {
    tag("SUBM");
    std::size_t found = output;
    integer(found);
    archive.require(found == output, "its outputs are out of order");
    integer(fields);
    integer(pruned);
  }
};

struct Header {
  std::size_t n_in = 0;
  std::size_t n_out = 0;
  std::uint64_t n_data = 0;
  Values mean;
  Values variance;
  LwprParameters given;

  void carry(Codec codec) {
    Archive& archive = codec.archive;
    codec.tag("LWPR");
    std::int32_t version = kVersion;
    archive(version);
    archive.require(version == kVersion, "its version is unknown");
    std::size_t kernel = given.kernel == "bisquare" ? 1 : 0;
    std::size_t length = given.name.size();
    for (std::size_t* whole : {&n_in, &n_out, &kernel, &length}) codec.integer(*whole);
    if (n_in > kMaxInputs || n_out > kMaxOutputs) {
      throw ModelFileError("the model has more than 256 inputs or outputs, or is big-endian");
    }
    archive.require(kernel <= 1, "its kernel is unknown");
    archive.require(length <= archive.unread(), "it ends too early");
    given.kernel = kernel == 1 ? "bisquare" : "gaussian";
    given.name.resize(length);
    for (char& letter : given.name) archive(letter);
    codec.integer(n_data);
    codec.vector(mean, n_in);
    codec.vector(variance, n_in);
    for (bool* flag : {&given.diag_only, &given.update_D, &given.meta}) codec.integer(*flag);
    codec.number(given.meta_rate);
    codec.number(given.penalty);
    codec.matrix(given.init_alpha, n_in);
    codec.vector(given.norm_in, n_in);
    codec.vector(given.norm_out, n_out);
    codec.matrix(given.init_D, n_in);
    codec.matrix(given.init_M, n_in);
    for (double* value : {&given.w_gen, &given.w_prune, &given.init_lambda, &given.final_lambda,
                          &given.tau_lambda, &given.init_S2, &given.add_threshold}) {
      codec.number(*value);
    }
  }
};

/// The file keeps no targets, but each field's mean and spread show how far they went.
void include_targets(const FieldRecord& record, lwpr::Range& targets) {
  double variance = 0;
  if (record.trusted && record.weights[0] > 0) {
    variance = record.errors.back();
    for (std::size_t j = 0; j < record.counts.size(); ++j) {
      variance += record.coefficients[j] * record.score_targets[j];
    }
    variance /= record.weights[0];
  }
  const double reach = 2 * std::sqrt(std::abs(variance));
  targets.include(record.mean_target - reach);
  targets.include(record.mean_target + reach);
  if (!std::isfinite(targets.span())) throw ModelFileError("its targets are not finite");
}

}  // namespace

std::string Lwpr::to_reference_bytes() const {
  Archive archive;
  Codec codec{archive};
  Header header{n_in(), n_out(), n_data_, input_mean_, input_variance_, settings_.given};
  header.given.norm_in = settings_.scales.inputs;
  for (std::size_t i = 0; i < n_in(); ++i) {
    if (settings_.input_factors[i] == 0) header.given.norm_in[i] = kIgnoringScale;
  }
  header.given.norm_out = settings_.scales.outputs;
  header.given.init_D = settings_.metric;
  header.given.init_M = settings_.factor;
  header.given.init_alpha = settings_.step_sizes;
  header.given.init_S2 = settings_.first_energy;
  header.carry(codec);
  for (std::size_t output = 0; output < n_out(); ++output) {
    std::size_t fields = outputs_[output].table.size();
    std::uint64_t pruned = outputs_[output].counts.pruned;
    codec.output_start(output, fields, pruned);
    for (std::size_t index = 0; index < fields; ++index) {
      FieldRecord record = field(output, index);
      codec.field(record, n_in());
      if (archive.saved().size() > kLargestModelFile) {
        throw ModelFileError("in the reference's format the model is larger than 1 GiB");
      }
    }
  }
  codec.tag("RPWL");
  return std::move(archive.saved());
}

std::unique_ptr<Lwpr> Lwpr::from_reference_bytes(std::string_view bytes) {
  Archive archive(bytes);
  Codec codec{archive};
  Header header;
  header.carry(codec);
  // Six decimals can round a small init_D to nothing, while its root survives.
  const bool metric_survives = !lwpr::factorise(header.given.init_D, header.n_in).empty();
  (metric_survives ? header.given.init_M : header.given.init_D).clear();
  auto model = std::make_unique<Lwpr>(header.n_in, header.n_out, header.given);
  model->n_data_ = header.n_data;
  model->input_mean_ = header.mean;
  model->input_variance_ = header.variance;

  FieldRecord record;
  for (std::size_t output = 0; output < header.n_out; ++output) {
    std::size_t fields = 0;
    std::uint64_t pruned = 0;
    codec.output_start(output, fields, pruned);
    lwpr::FieldTable table(model->settings_);
    lwpr::Range targets;
    for (std::size_t index = 0; index < fields; ++index) {
      try {
        codec.field(record, header.n_in);
        table.add(model->settings_, record);
        if (index == 0) targets = {record.mean_target, record.mean_target};
        include_targets(record, targets);
      } catch (const std::invalid_argument& error) {
        throw ModelFileError("field " + std::to_string(index) + " of output " +
                             std::to_string(output) + ": " + error.what());
      }
    }
    if (fields > 0) model->outputs_[output] = lwpr::Output(std::move(table), targets, 0);
    model->outputs_[output].counts.pruned = pruned;
    std::int64_t& most = model->settings_.given.max_fields;
    most = std::max(most, 2 * static_cast<std::int64_t>(std::min<std::size_t>(fields, 5000000)));
  }
  codec.tag("RPWL");
  return model;
}

}  // namespace lwsw
