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

/// Gumbel noise. The largest of some log odds, each plus such noise, is a draw from their
/// posterior. Samples are assigned by such draws: always taking the best would let two like maps
/// cut the noise between them into bands, each narrower than the truth.
double gumbel(Random& random) noexcept;

/// The fewest samples that make a piece.
inline std::size_t least_support(std::size_t n_in) noexcept { return 3 * (n_in + 1) + 2; }

/// What a further piece must add to the log likelihood of `count` samples; just under
/// Schwarz's criterion.
double price_of_piece(const Background& background, std::size_t count) noexcept;

/// The log likelihood of the samples, relative to the outlier model's.
double log_likelihood(const Background& background, const LinearMap& map, const Samples& samples);

/// What a pair adds to the log likelihood of one map `alone`. Two maps that lie close together
/// count only as far as the sigmoid tells them apart: otherwise they just fit non-Gaussian noise.
double worth(const Background& background, const Pair& pair, const LinearMap& alone,
             const Samples& samples);

/// Seeds a new map on a few neighbouring samples, unexplained ones if there are enough, in the
/// manner of RANSAC (Toussaint and Vijayakumar 2005, section 3), and lets it compete with
/// `incumbent`. Returns the pair, with the new map first, if it is worth its price.
std::optional<Pair> propose_split(const Background& background, const LinearMap& incumbent,
                                  const Samples& samples, Random& random);

/// Draws the rows that go to the first map of the pair.
Indices rows_of_first(const Background& background, const Pair& pair, const Samples& samples,
                      Random& random);

}  // namespace lwsw::switching
