#pragma once

#include "lwsw/lwpr/output.hpp"

namespace lwsw::lwpr {

/// Has the active fields of a slice learn a sample. Touches no other slice. A field whose numbers
/// overflow is marked by an offset that is not finite.
SliceOutcome learn_slice(const Settings& settings, FieldTable& table, std::size_t slice,
                         const Sample& sample);

}  // namespace lwsw::lwpr
