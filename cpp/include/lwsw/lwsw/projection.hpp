#pragma once

#include "lwsw/lwsw/regime.hpp"

// Candidates for a regime's projection, which gives its fields their shape. Each is row-major, with
// a column for each input.
namespace lwsw {

/// Inputs in units of their spread.
Vector even_projection(const Background& background);

/// Stretches the principal Hessian directions (Li 1992), which need no fields to start from.
Vector hessian_projection(const Background& background, const Samples& samples,
                          const switching::LinearMap& trend);

/// Stretches each direction by how much the regime's slope varies along it.
Vector bent_projection(const Background& background, const Samples& samples, const Regime& regime);

}  // namespace lwsw
