#include "host/plot/colours.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace carom {
namespace drawing {
namespace {

constexpr int kShades = 255;

/// From CIE lightness, chroma and hue in degrees, in which equal distances look about equal.
Colour from_lch(double lightness, double chroma, double hue) {
  const auto cubed = [](double f) { return f > 6.0 / 29 ? f * f * f : (f - 4.0 / 29) * 108 / 841; };
  const double angle = hue * std::numbers::pi / 180;
  const double middle = (lightness + 16) / 116;
  const double x = 0.9505 * cubed(middle + chroma * std::cos(angle) / 500);
  const double y = cubed(middle);
  const double z = 1.089 * cubed(middle - chroma * std::sin(angle) / 200);
  const auto encoded = [](double light) {
    return std::clamp(light > 0.0031308 ? 1.055 * std::pow(light, 1 / 2.4) - 0.055 : 12.92 * light,
                      0.0, 1.0);
  };
  return {encoded(3.2406 * x - 1.5372 * y - 0.4986 * z),
          encoded(-0.9689 * x + 1.8758 * y + 0.0415 * z),
          encoded(0.0557 * x - 0.2040 * y + 1.0570 * z)};
}

template <class At>
std::vector<Colour> shades(At at) {
  std::vector<Colour> colours(kShades);
  for (int i = 0; i < kShades; ++i) colours[static_cast<std::size_t>(i)] = at(i / (kShades - 1.0));
  return colours;
}

}  // namespace

const std::vector<Colour>& rising_colours() {
  // An arc of a circle in hue and chroma, which stays within sRGB, at an even pace.
  static const std::vector<Colour> colours = shades([](double share) {
    const double angle = (275 - 150 * share) * std::numbers::pi / 180;
    const double a = 24 + 50 * std::cos(angle);
    const double b = 22 + 50 * std::sin(angle);
    return from_lch(16 + 74 * share, std::hypot(a, b), std::atan2(b, a) * 180 / std::numbers::pi);
  });
  return colours;
}

const std::vector<Colour>& diverging_colours() {
  static const std::vector<Colour> colours = shades([](double share) {
    const double away = std::abs(2 * share - 1);
    return from_lch(96 - 62 * away, 52 * away, share < 0.5 ? 280 : 32);
  });
  return colours;
}

Colour distinct_colour(std::size_t index) {
  constexpr std::array<std::uint32_t, 7> kFirst{0x0072B2, 0xD55E00, 0x009E73, 0xE69F00,
                                                0xCC79A7, 0x56B4E9, 0xF0E442};
  if (index < kFirst.size()) {
    const auto part = [&](int shift) { return (kFirst.at(index) >> shift & 0xFF) / 255.0; };
    return {part(16), part(8), part(0)};
  }
  // The golden angle keeps any number of hues apart.
  return from_lch(48 + 14 * static_cast<double>(index % 3), 45,
                  137.508 * static_cast<double>(index));
}

Colour mixed(const Colour& from, const Colour& to, double share) {
  return {std::lerp(from.red, to.red, share), std::lerp(from.green, to.green, share),
          std::lerp(from.blue, to.blue, share), from.alpha};
}

std::uint32_t packed(const Colour& colour) {
  const auto byte = [](double part) { return static_cast<std::uint32_t>(std::lrint(part * 255)); };
  return byte(colour.red) << 16 | byte(colour.green) << 8 | byte(colour.blue);
}

}  // namespace drawing

double Scale::share_of(double value) const {
  return is_logarithmic ? std::log(value / low) / std::log(high / low)
                        : (value - low) / (high - low);
}

Colour ColourBar::at(double value) const {
  const auto count = static_cast<double>(colours.size());
  const double place = scale.share_of(value) * count;
  if (std::isnan(place)) return drawing::faded(drawing::kPaper, 0);
  return colours[static_cast<std::size_t>(std::clamp(place, 0.0, count - 1))];
}

}  // namespace carom
