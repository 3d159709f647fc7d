#include "bindings.hpp"

namespace lwsw::bindings {
namespace {

ParameterValue to_value(const std::string& name, py::handle object) {
  if (py::isinstance<py::str>(object)) return object.cast<std::string>();
  const py::array array = py::array::ensure(object);
  const char kind = array ? array.dtype().kind() : 'O';
  if (kind == 'U') return array.attr("ravel")().attr("tolist")().cast<std::vector<std::string>>();
  if (std::string_view("biuf").find(kind) == std::string_view::npos) {
    throw py::value_error(name + " must be a number, text, or a list of either");
  }
  const Array numbers = Array::ensure(array);
  if (array.ndim() > 0) return std::vector<double>(numbers.data(), numbers.data() + numbers.size());
  if (kind == 'b') return *numbers.data() != 0;
  if (kind == 'f') return *numbers.data();
  return array.attr("item")().cast<std::int64_t>();
}

}  // namespace

Table::Table(const char* name, py::handle object, std::size_t width)
    : array(Array::ensure(object)) {
  if (!array || array.ndim() > 2) {
    throw py::value_error(std::string(name) + " must be a vector or a table of numbers");
  }
  const auto size = static_cast<std::size_t>(array.size());
  if (array.ndim() == 2) {
    rows = {array.data(), static_cast<std::size_t>(array.shape(0)),
            static_cast<std::size_t>(array.shape(1))};
  } else if (width == 1 && size != 1) {
    rows = {array.data(), size, 1};
  } else {
    rows = {array.data(), 1, size};
    single = true;
  }
}

Array Table::result(std::initializer_list<std::size_t> item) const {
  std::vector<std::size_t> shape;
  shape.reserve(item.size() + 1);
  if (!single) shape.push_back(rows.count);
  shape.insert(shape.end(), item);
  return Array(shape);
}

ParameterValues to_values(const py::dict& keywords) {
  ParameterValues values;
  for (const auto& [key, value] : keywords) {
    const auto name = key.cast<std::string>();
    if (!value.is_none()) values[name] = to_value(name, value);
  }
  return values;
}

void publish_parameters(py::module_& module, const char* group, const Parameters& parameters) {
  py::list declarations;
  for (const Parameter& parameter : parameters) {
    declarations.append(py::make_tuple(parameter.name, parameter.member.index(), parameter.value(),
                                       parameter.text, parameter.lowest, parameter.highest,
                                       parameter.unit, parameter.choices));
  }
  module.attr("PARAMETERS")[group] = declarations;
}

}  // namespace lwsw::bindings
