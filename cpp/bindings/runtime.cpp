#include "bindings.hpp"
#include "lwsw/runtime/learner.hpp"

namespace lwsw::bindings {
namespace {

using Served = HandOver<ServedModel>;
using WithoutGil = py::call_guard<py::gil_scoped_release>;

/// (status, effort, trust), with a row for each row of the motion, all from one model.
py::tuple answer_rows(const ServedModel& model, const std::vector<std::string>& names, py::handle q,
                      py::handle qd, py::handle qdd) {
  const std::size_t joints = names.size();
  const std::array motion = {Table("positions", q, joints), Table("velocities", qd, joints),
                             Table("accelerations", qdd, joints)};
  const std::size_t count = motion[0].rows.count;
  require_joints(names);
  require_rows("positions", motion[0].rows, count, joints);
  require_rows("velocities", motion[1].rows, count, joints);
  require_rows("accelerations", motion[2].rows, count, joints);
  // Given a mere count, pybind11 before 2.12 gets the strides wrong under NumPy 2.
  const std::vector shape{count};
  py::array_t<std::uint8_t> statuses(shape);
  Array efforts({count, joints});
  Array trusts(shape);
  std::uint8_t* status = statuses.mutable_data();
  double* effort = efforts.mutable_data();
  double* trust = trusts.mutable_data();
  {
    const py::gil_scoped_release release;
    Answer answer;
    for (std::size_t row = 0; row < count; ++row) {
      model.answer(names, joints, {motion[0].rows[row], motion[1].rows[row], motion[2].rows[row]},
                   answer);
      status[row] = static_cast<std::uint8_t>(answer.status);
      std::copy_n(answer.effort.data(), joints, effort + row * joints);
      trust[row] = answer.trust;
    }
  }
  return py::make_tuple(statuses, efforts, trusts);
}

std::string contradiction(Shared<InverseDynamics>& shared, py::handle q, py::handle qd,
                          py::handle qdd, py::handle tau) {
  const auto snapshot = shared.write(std::mem_fn(&InverseDynamics::snapshot));
  const std::size_t joints = snapshot->record.joints.size();
  const std::array tables = {Table("q", q, joints), Table("qd", qd, joints),
                             Table("qdd", qdd, joints), Table("tau", tau, joints)};
  const std::size_t count = tables[0].rows.count;
  for (const Table& table : tables) require_rows("an argument", table.rows, count, joints);
  Agreement agreement;
  for (std::size_t row = 0; row < count; ++row) {
    agreement.add(*snapshot, {tables[0].rows[row], tables[1].rows[row], tables[2].rows[row]},
                  tables[3].rows[row]);
  }
  return agreement.contradiction(snapshot->record);
}

void bind_served(py::module_& module) {
  module.attr("LEAST_TRUST") = kLeastTrust;
  module.attr("UNKNOWN_CONVENTION") = kUnknownConvention;
  py::class_<ServedModel>(module, "ServedModel")
      .def_readonly("version", &ServedModel::version)
      .def_readonly("doubted", &ServedModel::doubted)
      .def_property_readonly("ready", &ServedModel::ready)
      .def_property_readonly("record",
                             [](const ServedModel& model) {
                               return model.snapshot ? model.snapshot->record : ModelRecord();
                             })
      .def("answer_rows", answer_rows)
      .def("to_bytes", [](const ServedModel& model) {
        return py::bytes(model.snapshot ? model.snapshot->to_bytes() : "");
      });

  py::class_<Served, std::shared_ptr<Served>>(module, "Served")
      .def(py::init())
      .def("current", [](const Served& served) { return ServedModel(*served.read()); })
      .def(
          "receive",
          [](Served& served, std::string_view bytes, std::uint64_t version, bool doubted) {
            const auto snapshot = snapshot_from_bytes(bytes);
            if (const auto old = served.read()->snapshot) {
              require_same_joints(old->record.joints, snapshot->record.joints);
            }
            served.write_blocking({snapshot, version, doubted});
          },
          WithoutGil());
}

void bind_learner(py::module_& module) {
  py::class_<LearnerReport>(module, "LearnerReport")
      .def_readonly("record", &LearnerReport::record)
      .def_readonly("n_models", &LearnerReport::n_models)
      .def_readonly("recent_error", &LearnerReport::recent_error)
      .def_property_readonly("obstacle", [](const LearnerReport& r) { return to_text(r.obstacle); })
      .def_property_readonly("counts", [](const LearnerReport& r) { return r.intake.counts; })
      .def_property_readonly("problem",
                             [](const LearnerReport& r) { return to_text(r.intake.problem); });

  py::class_<Learner, std::shared_ptr<Learner>>(module, "Learner")
      .def(py::init([](std::shared_ptr<Served> served, const py::dict& stream, bool separate_torque,
                       const py::dict& dynamics, const py::dict& convention, bool check) {
        return std::make_shared<Learner>(
            LearnerSettings{make_parameters<StreamParameters>(to_values(stream)), separate_torque,
                            to_values(dynamics), to_values(convention), check},
            std::move(served));
      }))
      .def("set_learning", &Learner::set_learning)
      .def("report", &Learner::report, WithoutGil())
      .def("stop", &Learner::stop, WithoutGil())
      .def(
          "replace",
          [](Learner& learner, std::string_view bytes, const py::function& keep) {
            learner.replace(bytes, [&](const std::string& old) {
              const py::gil_scoped_acquire acquire;
              keep(py::bytes(old));
            });
          },
          WithoutGil())
      .def("to_bytes", [](Learner& learner) {
        std::string bytes;
        {
          const py::gil_scoped_release release;
          bytes = learner.to_bytes();
        }
        return py::bytes(bytes);
      });
}

}  // namespace

void bind_runtime(py::module_& module) {
  bind_served(module);
  bind_learner(module);
  module.def("contradiction", contradiction);
}

}  // namespace lwsw::bindings
