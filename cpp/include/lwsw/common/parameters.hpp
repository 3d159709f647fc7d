#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "lwsw/common/archive.hpp"

namespace lwsw {

using ParameterValue = std::variant<bool, std::int64_t, double, std::string, std::vector<double>,
                                    std::vector<std::string>>;
using ParameterValues = std::map<std::string, ParameterValue>;

/// The one declaration of a parameter, bound to the member that holds it, whose initial value is
/// the default. Python keywords, ROS descriptors, flags and the docs all derive from it.
struct Parameter {
  const char* name;
  std::variant<bool*, std::int64_t*, double*, std::string*, std::vector<double>*,
               std::vector<std::string>*>
      member;
  const char* text;
  double lowest = std::numeric_limits<double>::lowest();  ///< Of a number, or of each in a list.
  double highest = std::numeric_limits<double>::max();
  const char* unit = "";
  std::vector<std::string> choices = {};  ///< Of a string, or of each in a list; empty: any.

  ParameterValue value() const;
};

/// What `declare()` of a parameter struct returns.
using Parameters = std::vector<Parameter>;

/// Sets the named members, and checks all of them. A whole number serves for a real one, and a
/// number for a list of one. Throws std::invalid_argument, listing the valid names or values.
void assign(const Parameters& parameters, const ParameterValues& values = {});

ParameterValues values_of(const Parameters& parameters);

/// Saves or loads by name, so that a file from before a parameter existed loads with its default.
void serialize(Archive& archive, const Parameters& parameters);

/// A parameter struct with `values` in place of its defaults.
template <class Struct>
Struct make_parameters(const ParameterValues& values) {
  Struct parameters;
  assign(parameters.declare(), values);
  return parameters;
}

}  // namespace lwsw
