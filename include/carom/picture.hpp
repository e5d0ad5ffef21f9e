#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "carom/options.hpp"
#include "carom/result.hpp"
#include "carom/scene.hpp"

// A picture as data. carom draws it to PNG, SVG and GIF, and its Python package onto matplotlib.

namespace carom {

/// In sRGB, from 0 to 1.
struct Colour {
  double red = 0, green = 0, blue = 0, alpha = 1;

  bool operator==(const Colour&) const = default;
};

/// An axis, which runs backwards if `low` is above `high`.
struct Scale {
  std::string label;
  double low = 0, high = 1;
  bool is_logarithmic = false;

  /// 0 at `low` and 1 at `high`.
  double share_of(double value) const;
};

/// Its colours divide the scale equally.
struct ColourBar {
  Scale scale;
  std::vector<Colour> colours;
  std::vector<std::string> categories;  ///< The name of each colour, if they are distinct kinds.

  /// NaN is transparent.
  Colour at(double value) const;
};

/// Values in cells, row by row, which take the colours of the panel's bar. Edges rise.
struct Raster {
  std::vector<double> x_edges, y_edges, values;
};

struct Layer {
  enum class Kind : std::uint8_t { kLine, kDots, kDiscs };

  Kind kind = Kind::kLine;
  std::vector<double> x, y;     ///< NaN breaks a line.
  std::vector<Colour> colours;  ///< One, or one for each point.
  double width = 1;             ///< Of a line or a dot, in points.
  std::string label;            ///< For the legend.
  std::vector<double> spans;    ///< The discs' radii, or the dots' error bars if they have any.
  bool is_dashed = false;
};

struct Panel {
  Scale x, y;
  bool is_to_scale = false;  ///< Whether x and y have one unit.
  bool has_axes = true;
  std::optional<ColourBar> bar;
  std::optional<Raster> raster;
  std::vector<Layer> layers;  ///< From back to front.
};

struct Picture {
  std::string name;  ///< Fit for a file.
  std::string title;
  std::vector<Panel> panels;          ///< Two to a row.
  std::vector<std::string> warnings;  ///< Of a run that was made for it.
};

struct Animation {
  std::size_t frames = 0;
  std::function<Picture(std::size_t)> frame;
};

// Each of these throws InputError.

/// All pictures of a result, the most telling first.
std::vector<Picture> pictures_of(const Result& result, const Options& options = {});

/// The one that `options.picture` names, or else the first.
Picture plot(const Result& result, const Options& options = {});
/// The scene with a few members. With observers, a sweep or a box, that run's picture.
Picture plot(const Scene& scene, const Options& options = {});
Animation animate(const Scene& scene, const Options& options = {});

/// To .png or .svg, and to .gif. A `width` in pixels may replace the usual one.
void save(const Picture& picture, const std::filesystem::path& file,
          std::optional<std::uint64_t> width = {});
void save(const Animation& animation, const std::filesystem::path& file,
          std::optional<std::uint64_t> width = {});

/// Reads the folder that `--out` wrote, or its summary.json.
Result load_result(const std::filesystem::path& path);

}  // namespace carom
