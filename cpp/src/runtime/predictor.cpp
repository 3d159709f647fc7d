#include "lwsw/runtime/predictor.hpp"

#include <algorithm>

#include "lwsw/common/model_file.hpp"

namespace lwsw {

Predictor::Predictor(std::vector<std::string> joints) : joints_(std::move(joints)) {
  require_joints(joints_);
}

void Predictor::load_blocking(const std::string& path) {
  try {
    receive_blocking(read_model_file(path));
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(path + ": " + error.what());
  }
}

void Predictor::receive_blocking(std::string_view data, bool doubted) {
  std::shared_ptr<const Snapshot> snapshot = snapshot_from_bytes(data);
  const ModelRecord& record = snapshot->record;
  if (!std::is_permutation(joints_.begin(), joints_.end(), record.joints.begin(),
                           record.joints.end())) {
    throw std::invalid_argument("the model has the joints " + join_names(record.joints) + ", not " +
                                join_names(joints_));
  }
  if (!record.convention.known()) throw std::invalid_argument(kUnknownConvention);
  model_.write_blocking({std::move(snapshot), ++version_, doubted});
}

Status Predictor::predict(const double* position, const double* velocity,
                          const double* acceleration, Answer& answer) const noexcept {
  return model_.read()->answer(joints_, joints_.size(), {position, velocity, acceleration}, answer);
}

}  // namespace lwsw
