#include "lwsw/common/joints.hpp"

#include <algorithm>
#include <stdexcept>

namespace lwsw {

void require_joints(const std::vector<std::string>& joints) {
  if (joints.empty() || joints.size() > kMaxJoints) {
    throw std::invalid_argument("a model has 1 to " + std::to_string(kMaxJoints) + " joints, not " +
                                std::to_string(joints.size()));
  }
  for (std::size_t joint = 0; joint < joints.size(); ++joint) {
    if (index_of(joints, joints[joint]) != joint) {
      throw std::invalid_argument("joint '" + joints[joint] + "' is named twice");
    }
  }
}

void require_same_joints(const std::vector<std::string>& in_use,
                         const std::vector<std::string>& model) {
  if (in_use.empty() || model.empty() || in_use == model) return;
  throw std::invalid_argument("the joints in use are " + join_names(in_use) +
                              ", but the model has " + join_names(model) +
                              "; start with these in this order, or without `joints`");
}

std::size_t index_of(const std::vector<std::string>& joints, std::string_view name) noexcept {
  return static_cast<std::size_t>(std::find(joints.begin(), joints.end(), name) - joints.begin());
}

std::string join_names(const std::vector<std::string>& names) {
  std::string text;
  for (std::size_t i = 0; i < std::min(names.size(), kMaxJoints); ++i) {
    text += (i == 0 ? "'" : ", '") + names[i] + "'";
  }
  return names.size() > kMaxJoints ? text + ", ..." : text;
}

void require_factors(const char* name, const std::vector<double>& values, std::size_t joints) {
  if (values.size() != 1 && values.size() != joints) {
    throw std::invalid_argument(std::string(name) + " has " + std::to_string(values.size()) +
                                " values; give one, or one for each of the " +
                                std::to_string(joints) + " joints");
  }
  if (std::count(values.begin(), values.end(), 0.0) != 0) {
    throw std::invalid_argument(std::string(name) + " must not be 0");
  }
}

}  // namespace lwsw
