#include "lwsw/common/parameters.hpp"

#include <algorithm>
#include <sstream>
#include <stdexcept>

namespace lwsw {
namespace {

constexpr std::array kTypeNames = {"true or false", "a whole number",    "a number",
                                   "text",          "a list of numbers", "a list of names"};

const Parameter& find(const Parameters& parameters, const std::string& name) {
  std::string names;
  for (const Parameter& parameter : parameters) {
    if (name == parameter.name) return parameter;
    names += (names.empty() ? "" : ", ") + std::string(parameter.name);
  }
  throw std::invalid_argument("unknown parameter '" + name + "'; the parameters are " + names);
}

template <class Member, class Value>
bool convert(Member& member, const Value& value) {
  constexpr bool kNumber = std::is_same_v<Value, double> || std::is_same_v<Value, std::int64_t>;
  if constexpr (std::is_same_v<Member, Value>) {
    member = value;
  } else if constexpr (kNumber && (std::is_same_v<Member, double> ||
                                   std::is_same_v<Member, std::vector<double>>)) {
    member = {static_cast<double>(value)};
  } else if constexpr (std::is_same_v<Member, bool> && kNumber) {
    member = value != 0;
    return value == 0 || value == 1;
  } else if constexpr (std::is_same_v<Member, std::vector<std::string>> &&
                       std::is_same_v<Value, std::vector<double>>) {
    member.clear();  // An empty list has no item type.
    return value.empty();
  } else {
    return false;
  }
  return true;
}

void check(const Parameter& parameter, double number) {
  if (number >= parameter.lowest && number <= parameter.highest) return;
  std::ostringstream message;
  message << parameter.name << " is " << number << ", but must be from " << parameter.lowest
          << " to " << parameter.highest;
  throw std::invalid_argument(message.str());
}

void check(const Parameter& parameter, std::int64_t number) {
  check(parameter, static_cast<double>(number));
}

void check(const Parameter& /*parameter*/, bool /*flag*/) {}

void check(const Parameter& parameter, const std::string& text) {
  const auto& choices = parameter.choices;
  if (choices.empty() || std::count(choices.begin(), choices.end(), text) != 0) return;
  std::string message = std::string(parameter.name) + " is '" + text + "', but must be one of";
  for (const std::string& choice : choices) message += " '" + choice + "'";
  throw std::invalid_argument(message);
}

template <class Item>
void check(const Parameter& parameter, const std::vector<Item>& items) {
  for (const Item& item : items) check(parameter, item);
}

}  // namespace

ParameterValue Parameter::value() const {
  return std::visit([](auto* held) { return ParameterValue(*held); }, member);
}

void assign(const Parameters& parameters, const ParameterValues& values) {
  for (const auto& [name, value] : values) {
    const Parameter& parameter = find(parameters, name);
    if (!std::visit([](auto* member, const auto& given) { return convert(*member, given); },
                    parameter.member, value)) {
      throw std::invalid_argument(name + " must be " + kTypeNames.at(parameter.member.index()));
    }
  }
  for (const Parameter& parameter : parameters) {
    std::visit([&](auto* member) { check(parameter, *member); }, parameter.member);
  }
}

ParameterValues values_of(const Parameters& parameters) {
  ParameterValues values;
  for (const Parameter& parameter : parameters) values[parameter.name] = parameter.value();
  return values;
}

void serialize(Archive& archive, const Parameters& parameters) {
  std::size_t count = parameters.size();
  archive(count);
  archive.require(count <= parameters.size(), "it has unknown parameters");
  for (std::size_t i = 0; i < count; ++i) {
    std::string name = parameters[i].name;
    archive(name);
    const auto named = std::find_if(parameters.begin(), parameters.end(),
                                    [&](const Parameter& other) { return name == other.name; });
    archive.require(named != parameters.end(), "it has an unknown parameter");
    std::visit([&](auto* member) { archive(*member); }, named->member);
  }
  if (archive.loading()) assign(parameters);
}

}  // namespace lwsw
