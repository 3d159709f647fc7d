#pragma once

#include <functional>
#include <vector>

#include "lwsw/lwpr/output.hpp"

/// How work is spread over threads. Only time depends on it, never a result.
namespace lwsw::lwpr {

/// Has an output learn the rows from `begin` to before `end`. The crew may be null.
using Lesson = std::function<void(std::size_t output, std::size_t begin, std::size_t end, Crew*)>;

/// Takes each output through all rows, in order.
void teach(const Settings& settings, const std::vector<Output>& outputs, std::size_t rows,
           const Lesson& lesson);

/// Calls `work(begin, end)` for ranges that make up all rows, each costing about `effort`
/// predictions. A single row stays on the caller's thread.
void spread_rows(const Settings& settings, const std::vector<Output>& outputs, std::size_t rows,
                 double effort, const std::function<void(std::size_t, std::size_t)>& work);

}  // namespace lwsw::lwpr
