#pragma once

#include <memory>
#include <string>

#include "lwsw/common/regressor.hpp"

namespace lwsw {

/// A new model of kind "lwpr", "switching" or "lwsw". Throws std::invalid_argument.
std::unique_ptr<Regressor> make_regressor(const std::string& kind, std::size_t n_in,
                                          std::size_t n_out, const ParameterValues& values = {});

/// Saves a model's dimensions and state.
void save_regressor(Archive& archive, Regressor& model);
std::unique_ptr<Regressor> load_regressor(Archive& archive, const std::string& kind);

}  // namespace lwsw
