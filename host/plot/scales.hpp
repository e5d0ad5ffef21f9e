#pragma once

#include <cmath>
#include <span>

#include "carom/picture.hpp"

namespace carom::drawing {

/// The range of some finite numbers.
struct Extent {
  double low = HUGE_VAL, high = -HUGE_VAL;

  void add(double value);
  /// On a logarithmic axis, only positive numbers count.
  void add(std::span<const double> values, bool is_logarithmic = false);
  bool is_empty() const { return low > high; }
  /// Makes the scale span it, with a share to spare at each end. It is never empty.
  void set(Scale& scale, double margin) const;
};

/// Makes the panel's scales span its layers.
void fit(Panel& panel);

ColourBar bar_over(std::string label, std::span<const double> values, bool is_logarithmic = false);
/// For the whole numbers from `first` on.
ColourBar bar_of_kinds(double first, std::vector<std::string> names, std::vector<Colour> colours);

struct Tick {
  double value;
  std::string label;  ///< Empty for a minor one.
};

/// Round values, about so many of them labelled.
std::vector<Tick> ticks_of(const Scale& scale, double wanted);

/// "mean free time [time]" for a result's name and unit.
std::string label_of(std::string_view name, std::string_view unit = "");

}  // namespace carom::drawing
