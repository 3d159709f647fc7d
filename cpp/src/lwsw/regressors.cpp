#include "lwsw/lwsw/regressors.hpp"

#include <stdexcept>

#include "lwsw/lwpr/lwpr.hpp"
#include "lwsw/lwsw/lwsw.hpp"
#include "lwsw/switching/switching_model.hpp"

namespace lwsw {

std::unique_ptr<Regressor> make_regressor(const std::string& kind, std::size_t n_in,
                                          std::size_t n_out, const ParameterValues& values) {
  if (kind == Lwpr::kKind) {
    return std::make_unique<Lwpr>(n_in, n_out, make_parameters<LwprParameters>(values));
  }
  if (kind == SwitchingModel::kKind) {
    return std::make_unique<SwitchingModel>(n_in, n_out,
                                            make_parameters<switching::FamilyParameters>(values));
  }
  if (kind == LWSW::kKind) {
    return std::make_unique<LWSW>(n_in, n_out, make_parameters<LwswParameters>(values));
  }
  throw std::invalid_argument("unknown model '" + kind + "'; choose lwsw, lwpr or switching");
}

void save_regressor(Archive& archive, Regressor& model) {
  std::size_t n_in = model.n_in();
  std::size_t n_out = model.n_out();
  archive(n_in, n_out, model);
}

std::unique_ptr<Regressor> load_regressor(Archive& archive, const std::string& kind) {
  std::size_t n_in = 0;
  std::size_t n_out = 0;
  archive(n_in, n_out);
  std::unique_ptr<Regressor> model = make_regressor(kind, n_in, n_out);
  archive(*model);
  return model;
}

}  // namespace lwsw
