#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lwsw/common/parameters.hpp"

namespace lwsw {

/// Names, meanings and defaults are those of the reference library (Klanke et al. 2008), apart
/// from the last three. A matrix is one value, its diagonal, or all its entries row by row.
struct LwprParameters {
  std::vector<double> norm_in;
  std::vector<double> norm_out;
  std::vector<double> init_D;
  std::vector<double> init_M;
  std::vector<double> init_alpha = {50};
  std::string kernel = "gaussian";
  bool update_D = true;
  bool diag_only = true;
  bool meta = false;
  double meta_rate = 250;
  double penalty = 1e-6;
  double w_gen = 0.1;
  double w_prune = 1;
  double init_lambda = 0.999;
  double final_lambda = 0.99999;
  double tau_lambda = 0.9999;
  double init_S2 = 1e-10;
  double add_threshold = 0.5;
  std::string name;
  double cutoff = 0.001;
  std::int64_t max_fields = 10000;
  std::int64_t threads = 0;

  Parameters declare();
  /// Whether the model chooses its scales, and so the size of its fields, from the data.
  bool automatic() const noexcept { return norm_in.empty() && init_D.empty() && init_M.empty(); }
};

}  // namespace lwsw
