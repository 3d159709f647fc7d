#include "bindings.hpp"
#include "lwsw/dynamics/inverse_dynamics.hpp"

namespace lwsw::bindings {
namespace {

using SharedDynamics = Shared<InverseDynamics>;

std::size_t joint_count(const SharedDynamics& shared) {
  return shared.unlocked().record().joints.size();
}

void update(SharedDynamics& shared, py::handle t, py::handle q, py::handle qd, py::handle qdd,
            py::handle tau) {
  const std::size_t joints = joint_count(shared);
  const Table time("t", t, 1);
  const Table position("q", q, joints);
  const Table velocity("qd", qd, joints);
  const Table acceleration("qdd", qdd, joints);
  const Table effort("tau", tau, joints);
  shared.write([&](InverseDynamics& model) {
    model.update(time.rows, position.rows, velocity.rows, acceleration.rows, effort.rows);
  });
}

/// Rows of motion, checked against the model.
struct Motions {
  Motions(const SharedDynamics& shared, py::handle q, py::handle qd, py::handle qdd)
      : joints(joint_count(shared)),
        position("q", q, joints),
        velocity("qd", qd, joints),
        acceleration("qdd", qdd, joints) {
    require_rows("q", position.rows, position.rows.count, joints);
    require_rows("qd", velocity.rows, position.rows.count, joints);
    require_rows("qdd", acceleration.rows, position.rows.count, joints);
  }

  /// Calls `work(function, motion, row)` for each row, without the GIL.
  template <class Work>
  void each(SharedDynamics& shared, const Work& work) const {
    const auto snapshot = shared.write([](InverseDynamics& model) { return model.snapshot(); });
    const py::gil_scoped_release release;
    for (std::size_t row = 0; row < position.rows.count; ++row) {
      work(*snapshot->function,
           Motion{position.rows[row], velocity.rows[row], acceleration.rows[row]}, row);
    }
  }

  std::size_t joints;
  Table position, velocity, acceleration;
};

py::tuple predict(SharedDynamics& shared, py::handle q, py::handle qd, py::handle qdd) {
  const Motions motions(shared, q, qd, qdd);
  const std::size_t joints = motions.joints;
  Array efforts = motions.position.result({joints});
  Array deviations = motions.position.result({joints});
  Array trusts = motions.position.result({});
  double* effort = efforts.mutable_data();
  double* deviation = deviations.mutable_data();
  double* trust = trusts.mutable_data();
  motions.each(shared, [&](const TorqueFunction& function, Motion motion, std::size_t row) {
    trust[row] = function.predict(motion, effort + row * joints, deviation + row * joints);
  });
  if (motions.position.single) return py::make_tuple(efforts, deviations, *trust);
  return py::make_tuple(efforts, deviations, trusts);
}

Array explain(SharedDynamics& shared, py::handle q, py::handle qd, py::handle qdd) {
  const Motions motions(shared, q, qd, qdd);
  Array layers = motions.position.result({kLayers, motions.joints});
  double* efforts = layers.mutable_data();
  motions.each(shared, [&](const TorqueFunction& function, Motion motion, std::size_t row) {
    function.explain(motion, efforts + row * kLayers * motions.joints);
  });
  return layers;
}

Array regimes(SharedDynamics& shared, py::handle q, py::handle qd, py::handle qdd) {
  const Motions motions(shared, q, qd, qdd);
  Array result = motions.position.result({motions.joints});
  double* first = result.mutable_data();
  motions.each(shared, [&](const TorqueFunction& function, Motion motion, std::size_t row) {
    std::fill_n(first + row * motions.joints, motions.joints, function.regime(motion));
  });
  return result;
}

std::vector<std::string> joint_types(const InverseDynamics& model) {
  constexpr std::array kNames = {"unknown", "revolute", "prismatic"};
  std::vector<std::string> names;
  for (const JointType type : model.engine().joint_types()) {
    names.emplace_back(kNames.at(static_cast<std::size_t>(type)));
  }
  return names;
}

}  // namespace

void bind_dynamics(py::module_& module) {
  publish_parameters(module, "dynamics", DynamicsParameters().declare());
  publish_parameters(module, "convention", CommandConvention().declare());

  py::class_<ModelRecord>(module, "ModelRecord")
      .def_readonly("joints", &ModelRecord::joints)
      .def_readonly("model", &ModelRecord::model)
      .def_readonly("n_samples", &ModelRecord::n_samples)
      .def_readonly("duration", &ModelRecord::duration)
      .def_readonly("peak_effort", &ModelRecord::peak_effort)
      .def_property_readonly("convention_known",
                             [](const ModelRecord& record) { return record.convention.known(); })
      .def_property_readonly(
          "convention", [](ModelRecord& record) { return values_of(record.convention.declare()); });

  py::class_<SharedDynamics>(module, "InverseDynamics")
      .def(py::init([](std::vector<std::string> joints, const py::dict& keywords) {
        return std::make_unique<SharedDynamics>(std::make_unique<InverseDynamics>(
            std::move(joints), make_parameters<DynamicsParameters>(to_values(keywords))));
      }))
      .def("update", update)
      .def("predict", predict)
      .def("explain", explain)
      .def("regimes", regimes)
      .def("record",
           [](const SharedDynamics& shared) {
             return shared.read([](const InverseDynamics& model) { return model.record(); });
           })
      .def("joint_types", [](const SharedDynamics& shared) { return shared.read(joint_types); })
      .def("n_models",
           [](const SharedDynamics& shared) {
             return shared.read(
                 [](const InverseDynamics& model) { return model.engine().n_models(); });
           })
      .def("set_convention",
           [](SharedDynamics& shared, const py::dict& keywords) {
             const ParameterValues values = to_values(keywords);
             shared.write([&](InverseDynamics& model) {
               CommandConvention convention = model.record().convention;
               assign(convention.declare(), values);
               model.set_convention(convention);
             });
           })
      .def("resume_with",
           [](SharedDynamics& shared, const py::dict& dynamics, const py::dict& convention) {
             const std::array values = {to_values(dynamics), to_values(convention)};
             shared.write([&](InverseDynamics& model) { model.resume_with(values[0], values[1]); });
           })
      .def("to_bytes", [](SharedDynamics& shared) {
        return py::bytes(shared.write([](InverseDynamics& model) { return model.to_bytes(); }));
      });
}

}  // namespace lwsw::bindings
