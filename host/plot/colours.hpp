#pragma once

#include "carom/picture.hpp"

namespace carom::drawing {

inline constexpr Colour kInk{0.1, 0.1, 0.12}, kPaper{1, 1, 1};
inline constexpr Colour kGrey{0.55, 0.55, 0.57}, kPale{0.88, 0.88, 0.89};

/// From dark violet to yellow, in steps that look equal and that grow evenly lighter.
const std::vector<Colour>& rising_colours();
/// From blue through white to red.
const std::vector<Colour>& diverging_colours();
/// The first seven are Okabe and Ito's, which the colour-blind can tell apart.
Colour distinct_colour(std::size_t index);

Colour mixed(const Colour& from, const Colour& to, double share);
inline Colour faded(const Colour& colour, double alpha) {
  return {colour.red, colour.green, colour.blue, alpha};
}
/// 0xRRGGBB.
std::uint32_t packed(const Colour& colour);

}  // namespace carom::drawing
