#pragma once

#include <optional>

#include "lwsw/common/random.hpp"
#include "lwsw/switching/background.hpp"
#include "lwsw/switching/sigmoid.hpp"

namespace lwsw::switching {

/// Two linear maps and the sigmoid that chooses between them.
struct Pair {
  LinearMap first;
  LinearMap second;
  Sigmoid sigmoid;
};

/// The chance that a map keeps beyond its border, so that it can claim samples there.
inline constexpr double kLeak = 0.003;

/// The fewest samples that make a piece.
inline std::size_t least_support(std::size_t n_in) noexcept { return 3 * (n_in + 1) + 2; }

/// What a further piece must add to the log likelihood of `count` samples; just under
/// Schwarz's criterion.
double price_of_piece(const Background& background, std::size_t count) noexcept;

/// The log likelihood of the samples, relative to the outlier model's.
double log_likelihood(const Background& background, const LinearMap& map, const Samples& samples);
double log_likelihood(const Background& background, const Pair& pair, const Samples& samples);

/// Seeds a new map on a few neighbouring samples, unexplained ones if there are enough, in the
/// manner of RANSAC (Toussaint and Vijayakumar 2005, section 3), and lets it compete with
/// `incumbent`. Returns the pair, with the new map first, if it is worth its price.
std::optional<Pair> propose_split(const Background& background, const LinearMap& incumbent,
                                  const Samples& samples, Random& random);

/// The rows that the first map of the pair is responsible for.
Indices rows_of_first(const Background& background, const Pair& pair, const Samples& samples);

}  // namespace lwsw::switching
