#include "host/plot/scales.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "host/plot/colours.hpp"

namespace carom::drawing {
namespace {

std::string power_of_ten(int exponent) {
  constexpr std::array kDigits{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  std::string text = "10";
  for (const char digit : std::to_string(exponent))
    text += digit == '-' ? "⁻" : kDigits.at(static_cast<std::size_t>(digit - '0'));
  return text;
}

/// To the digit of `step`.
std::string tick_label(double value, double step, double largest) {
  if (std::abs(value) < step / 2) return "0";
  const auto last = static_cast<int>(std::floor(std::log10(step) + 1e-9));
  const auto first = static_cast<int>(std::floor(std::log10(largest) + 1e-9));
  const std::string digits =
      first >= -3 && first < 6 ? fmt::format("{:.{}f}", std::abs(value), std::max(-last, 0))
                               : fmt::format("{:.{}f}×{}", std::abs(value) / std::pow(10.0, first),
                                             std::max(first - last, 0), power_of_ten(first));
  return (value < 0 ? "−" : "") + digits;
}

std::vector<Tick> even_ticks(double low, double high, double wanted) {
  const double rough = (high - low) / wanted;
  const double decade = std::pow(10.0, std::floor(std::log10(rough)));
  constexpr std::array<double, 4> kSteps{1, 2, 5, 10};
  const double step = decade * *std::ranges::lower_bound(kSteps, 0.8 * rough / decade);
  std::vector<Tick> ticks;
  const double first = std::ceil(low / step - 1e-9);
  for (int i = 0; i < 4 * wanted && first + i <= high / step + 1e-9; ++i) {
    const double value = (first + i) * step;
    ticks.push_back({value, tick_label(value, step, std::max(std::abs(low), std::abs(high)))});
  }
  return ticks;
}

std::vector<Tick> decade_ticks(double low, double high, double wanted) {
  const auto first = static_cast<int>(std::floor(std::log10(low)));
  const auto last = static_cast<int>(std::floor(std::log10(high) + 1e-9));
  const int stride = std::max(1, static_cast<int>((last - first) / wanted + 0.7));
  std::vector<Tick> ticks;
  for (int exponent = first; exponent <= last; ++exponent) {
    for (int digit = 1; digit < (stride == 1 ? 10 : 2); ++digit) {
      const double value = digit * std::pow(10.0, exponent);
      if (value < low * (1 - 1e-9) || value > high * (1 + 1e-9)) continue;
      std::string label = digit == 1 && exponent % stride == 0 ? power_of_ten(exponent) : "";
      if (high < 100 * low && (digit == 1 || digit == 2 || digit == 5))
        label = tick_label(value, value / digit, value);
      ticks.push_back({value, label});
    }
  }
  return ticks;
}

void add_layer(const Panel& panel, const Layer& layer, Extent& x, Extent& y) {
  for (std::size_t i = 0; i < layer.x.size(); ++i) {
    if (!std::isfinite(panel.x.is_logarithmic ? std::log(layer.x[i]) : layer.x[i]) ||
        !std::isfinite(panel.y.is_logarithmic ? std::log(layer.y[i]) : layer.y[i]))
      continue;
    const double span = layer.spans.empty() ? 0 : layer.spans[i];
    const double across = layer.kind == Layer::Kind::kDiscs ? span : 0;
    x.add(std::array{layer.x[i] - across, layer.x[i] + across});
    y.add(std::array{layer.y[i], layer.y[i] + span});
    if (!panel.y.is_logarithmic) y.add(layer.y[i] - span);
  }
}

}  // namespace

void Extent::add(double value) {
  if (!std::isfinite(value)) return;
  low = std::min(low, value);
  high = std::max(high, value);
}

void Extent::add(std::span<const double> values, bool is_logarithmic) {
  for (const double value : values)
    if (value > 0 || !is_logarithmic) add(value);
}

void Extent::set(Scale& scale, double margin) const {
  const auto along = [&](double value) { return scale.is_logarithmic ? std::log(value) : value; };
  double from = is_empty() ? 0 : along(low);
  double to = is_empty() ? 1 : along(high);
  // A range within rounding has no digits to label.
  const double size = std::max(std::abs(from), std::abs(to));
  double spare = margin * (to - from);
  if (to - from <= 1e-11 * size) spare = size == 0 || scale.is_logarithmic ? 1 : size / 10;
  from -= spare;
  to += spare;
  scale.low = scale.is_logarithmic ? std::exp(from) : from;
  scale.high = scale.is_logarithmic ? std::exp(to) : to;
}

void fit(Panel& panel) {
  Extent x;
  Extent y;
  for (const Layer& layer : panel.layers) add_layer(panel, layer, x, y);
  x.set(panel.x, 0.04);
  y.set(panel.y, 0.04);
  if (!panel.is_to_scale) return;
  // One margin for both, and no sliver of a picture.
  const double size = std::max(panel.x.high - panel.x.low, panel.y.high - panel.y.low);
  for (const auto& [scale, extent] : {std::pair{&panel.x, x}, {&panel.y, y}}) {
    if (extent.is_empty()) continue;
    const double half = std::max((extent.high - extent.low) / 2 + size / 30, size / 7);
    scale->low = std::midpoint(extent.low, extent.high) - half;
    scale->high = scale->low + 2 * half;
  }
}

ColourBar bar_over(std::string label, std::span<const double> values, bool is_logarithmic) {
  Extent extent;
  extent.add(values, is_logarithmic);
  ColourBar bar{{.label = std::move(label), .is_logarithmic = is_logarithmic}, rising_colours()};
  extent.set(bar.scale, 0);
  return bar;
}

ColourBar bar_of_kinds(double first, std::vector<std::string> names, std::vector<Colour> colours) {
  return {{"", first - 0.5, first - 0.5 + static_cast<double>(names.size())},
          std::move(colours),
          std::move(names)};
}

std::vector<Tick> ticks_of(const Scale& scale, double wanted) {
  const auto [low, high] = std::minmax(scale.low, scale.high);
  return scale.is_logarithmic && high > 5 * low ? decade_ticks(low, high, wanted)
                                                : even_ticks(low, high, wanted);
}

std::string label_of(std::string_view name, std::string_view unit) {
  static const std::map<std::string_view, std::string> spelt{
      {"arc_length", "arc length [length]"},
      {"sin_phi", "sin φ"},
      {"x", "x [length]"},
      {"y", "y [length]"},
      {"z", "z [length]"},
      {"vx", "vx [length/time]"},
      {"vy", "vy [length/time]"},
      {"vz", "vz [length/time]"},
      {"speed", "speed [length/time]"},
      {"distance", "distance [length]"},
      {"angle", "angle [radian]"},
      {"msd", "mean squared displacement [area]"},
      {"vacf", "velocity autocorrelation"},
      {"wavelength", "wavelength [steps]"}};
  if (const auto known = spelt.find(name); known != spelt.end()) return known->second;
  std::string words(name);
  std::ranges::replace(words, '_', ' ');
  if (const std::size_t at = words.find("lyapunov"); at != std::string::npos)
    words.replace(at, 8, "Lyapunov exponent");
  return unit.empty() ? words : fmt::format("{} [{}]", words, unit);
}

}  // namespace carom::drawing
