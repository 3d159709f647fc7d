#include "bindings.hpp"
#include "lwsw/switching/switching_model.hpp"

namespace lwsw::bindings {
namespace {

Array predict_averaged(const SharedRegressor& shared, py::handle x) {
  return map_rows<SwitchingModel>(shared, x, {shared.unlocked().n_out()},
                                  &SwitchingModel::predict_averaged);
}

Array active_piece(const SharedRegressor& shared, py::handle x) {
  return map_rows<SwitchingModel>(
      shared, x, {}, [](const SwitchingModel& model, const double* row, double* piece) {
        const switching::Candidates found = model.regimes(row);
        *piece = found.count == 0 ? -1 : static_cast<double>(found.cell[0]);
      });
}

Array piece_probabilities(const SharedRegressor& shared, py::handle x) {
  const Table queries = query(shared, x);
  // The number of pieces holds only under the lock, where no array can be made.
  std::vector<double> table;
  const std::size_t pieces = shared.read<SwitchingModel>([&](const SwitchingModel& model) {
    const std::size_t count = model.family().pieces().size();
    table.resize(queries.rows.count * count);
    for (std::size_t row = 0; row < queries.rows.count; ++row) {
      const switching::Candidates found = model.regimes(queries.rows[row]);
      for (std::size_t k = 0; k < found.count; ++k) {
        table[row * count + found.cell[k]] = found.probability[k];
      }
    }
    return count;
  });
  Array result = queries.result({pieces});
  std::copy(table.begin(), table.end(), result.mutable_data());
  return result;
}

/// The family error and the classification error.
std::pair<double, double> switching_errors(const SharedRegressor& shared, py::handle x,
                                           py::handle y) {
  const Table inputs = query(shared, x);
  const Table targets("Y", y, shared.unlocked().n_out());
  require_rows("Y", targets.rows, inputs.rows.count, shared.unlocked().n_out());
  if (inputs.rows.count == 0) throw std::invalid_argument("X has no rows to take an error over");
  return shared.read<SwitchingModel>([&](const SwitchingModel& model) {
    double squares = 0, wrong = 0;
    for (std::size_t row = 0; row < inputs.rows.count; ++row) {
      const auto [piece, error] = model.best_fit(inputs.rows[row], targets.rows[row]);
      squares += error;
      wrong += piece != model.regimes(inputs.rows[row]).cell[0] ? 1 : 0;
    }
    const auto count = static_cast<double>(inputs.rows.count);
    return std::pair(squares / count, wrong / count);
  });
}

/// The centre, slope, offset and noise variance of each piece.
auto switching_pieces(const SharedRegressor& shared) {
  return shared.read<SwitchingModel>([](const SwitchingModel& model) {
    std::vector<std::array<switching::Vector, 4>> pieces;
    for (const switching::Piece& piece : model.family().pieces()) {
      pieces.push_back(
          {piece.statistics.mean_x, piece.map.slope, piece.map.offset, piece.map.variance});
    }
    return pieces;
  });
}

}  // namespace

void bind_switching(py::module_& module) {
  switching::FamilyParameters defaults;
  publish_parameters(module, SwitchingModel::kKind, defaults.declare());
  module.def("predict_averaged", predict_averaged);
  module.def("active_piece", active_piece);
  module.def("piece_probabilities", piece_probabilities);
  module.def("switching_errors", switching_errors);
  module.def("switching_pieces", switching_pieces);
}

}  // namespace lwsw::bindings
