#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lwsw {

inline constexpr std::size_t kMaxJoints = 50;

/// Throws std::invalid_argument for no joints, too many, or a repeated name.
void require_joints(const std::vector<std::string>& joints);

/// Throws std::invalid_argument if joints are in use and a model's differ, if only in order:
/// requests and settings without names would land on the wrong ones.
void require_same_joints(const std::vector<std::string>& in_use,
                         const std::vector<std::string>& model);

/// The place of `name` among the joints, or their number if it is none of them.
std::size_t index_of(const std::vector<std::string>& joints, std::string_view name) noexcept;

/// The names as a list for a message, cut short if there are very many.
std::string join_names(const std::vector<std::string>& names);

/// The entry for `joint` in a list that has one value for all joints, or one for each.
inline double per_joint(const std::vector<double>& values, std::size_t joint) noexcept {
  return values[values.size() == 1 ? 0 : joint];
}

/// Throws std::invalid_argument unless `per_joint` can read the list, and none of it is zero.
void require_factors(const char* name, const std::vector<double>& values, std::size_t joints);

}  // namespace lwsw
