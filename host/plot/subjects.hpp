#pragma once

#include <span>

#include "carom/carom.hpp"
#include "carom/picture.hpp"

// What there is to draw. Titles are added afterwards.

namespace carom::drawing {

std::vector<Picture> pictures_of_arrays(const Result& result);
std::vector<Picture> pictures_of_sheets(const Result& result);
std::vector<Picture> pictures_of_sweep(const Result& sweep, const Options& options);

/// A raster with its scales.
Panel map_panel(Raster raster, ColourBar bar, std::string x_label, std::string y_label);
/// Red where it is positive and blue where it is negative, if it is both.
ColourBar bar_of_exponents(std::string label, std::span<const double> values);
ColourBar bar_of_motions();

/// Empty if it has none of that name.
std::vector<double> column_of(const Sheet& sheet, std::string_view name);
/// So many points, made small and faint enough to show their density.
Layer cloud_of(std::vector<double> x, std::vector<double> y);

/// Each of these is one picture if `frames` is 0.
Animation particles_in(const Scene& scene, const Options& options, std::size_t frames);
Animation world_in(const Scene& scene, const Options& options, std::size_t frames);
Animation tree_in(const Scene& scene, const Options& options, std::size_t frames);

Picture portraits_in(const Scene& scene, const Options& options);

/// With the parameters of a result, or of its first point.
Scene as_in(const Result& result, Scene scene);

inline bool has_length(const Options& options) {
  return options.collisions || options.time || options.steps;
}

}  // namespace carom::drawing
