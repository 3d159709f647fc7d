#include "lwsw/stream/stream.hpp"

#include <optional>

#include "bindings.hpp"

namespace lwsw::bindings {
namespace {

using SharedStream = Shared<Stream>;

/// From (type, count, role, members), with the enums by number.
MessageField to_field(py::handle description) {
  const auto [type, count, role, members] =
      description.cast<std::tuple<int, std::int64_t, int, py::list>>();
  MessageField field{
      static_cast<MessageField::Type>(type), count, static_cast<MessageField::Role>(role), {}};
  for (const py::handle member : members) field.members.push_back(to_field(member));
  return field;
}

py::object decode(const MessageLayout& layout, std::string_view bytes) {
  JointMessage message;
  if (!layout.decode(bytes, message)) return py::none();
  py::list names;
  for (const std::string& name : message.names) names.append(to_text(name));
  return py::make_tuple(message.stamp, names, message.position, message.velocity, message.effort);
}

void push_messages(SharedStream& shared, const std::vector<const MessageLayout*>& layouts,
                   const std::vector<std::size_t>& channels, const py::list& payloads,
                   const std::vector<double>& received) {
  if (channels.size() != payloads.size() || received.size() != payloads.size()) {
    throw py::value_error("each message needs a channel, a payload and a receive time");
  }
  // The tuple keeps the bytes alive while the GIL is released.
  const py::tuple held(payloads);
  std::vector<std::string_view> views;
  views.reserve(held.size());
  for (const py::handle payload : held) views.push_back(payload.cast<std::string_view>());
  shared.write([&](Stream& stream) {
    for (std::size_t i = 0; i < views.size(); ++i) {
      stream.push(*layouts.at(channels[i]), views[i],
                  channels[i] == 0 ? Channel::kState : Channel::kTorque, received[i]);
    }
  });
}

void push_rows(SharedStream& shared, std::vector<std::string> names, py::handle t, py::handle q,
               py::handle qd, py::handle tau) {
  const std::size_t width = names.size();
  const Table time("t", t, 1);
  const std::array tables = {Table("position", q, width), Table("effort", tau, width),
                             Table("velocity", qd.is_none() ? q : qd, width)};
  for (const Table& table : tables) {
    if (table.rows.count != time.rows.count || table.rows.width != width) {
      throw py::value_error("each table needs a row for each time and a column for each name");
    }
  }
  const std::size_t velocities = qd.is_none() ? 0 : width;
  shared.write([&](Stream& stream) {
    JointMessage message;
    message.names = std::move(names);
    for (std::size_t row = 0; row < time.rows.count; ++row) {
      message.stamp = message.received = *time.rows[row];
      message.position.assign(tables[0].rows[row], tables[0].rows[row] + width);
      message.effort.assign(tables[1].rows[row], tables[1].rows[row] + width);
      message.velocity.assign(tables[2].rows[row], tables[2].rows[row] + velocities);
      stream.push(message);
    }
  });
}

Array take(SharedStream& shared) {
  const auto [rows, width] = shared.write([](Stream& stream) {
    return std::pair(std::exchange(stream.rows(), {}), Sampler::row_width(stream.joints().size()));
  });
  return Array({rows.size() / width, width}, rows.data());
}

}  // namespace

void bind_stream(py::module_& module) {
  publish_parameters(module, "stream", StreamParameters().declare());
  module.attr("LONGEST_STEP") = Track::kLongestStep;

  py::class_<MessageLayout>(module, "MessageLayout")
      .def(py::init(
          [](bool cdr, py::handle root) { return MessageLayout{cdr, to_field(root).members}; }))
      .def("decode", decode);

  py::class_<StreamCounts>(module, "StreamCounts")
      .def_readonly("messages", &StreamCounts::messages)
      .def_readonly("torque_messages", &StreamCounts::torque_messages)
      .def_readonly("samples", &StreamCounts::samples)
      .def_property_readonly("drops", &StreamCounts::drops_by_name);

  py::class_<SharedStream>(module, "Stream")
      .def(py::init([](bool separate_torque, const std::vector<std::string>& model_joints,
                       const py::dict& keywords) {
        return std::make_unique<SharedStream>(std::make_unique<Stream>(
            make_parameters<StreamParameters>(to_values(keywords)), separate_torque, model_joints));
      }))
      .def("push_messages", push_messages)
      .def("push_rows", push_rows)
      .def("take", take)
      .def("flush", [](SharedStream& shared) { shared.write(std::mem_fn(&Stream::flush)); })
      .def("joints", [](SharedStream& shared) { return shared.read(std::mem_fn(&Stream::joints)); })
      .def("counts", [](SharedStream& shared) { return shared.read(std::mem_fn(&Stream::counts)); })
      .def("problem", [](SharedStream& shared) {
        return to_text(shared.read(std::mem_fn(&Stream::problem)));
      });
}

}  // namespace lwsw::bindings
