#pragma once

#include <cmath>
#include <span>
#include <string_view>

#include "carom/math/vec2.hpp"
#include "carom/picture.hpp"

namespace carom::drawing {

/// In points, from the top left corner.
using Place = Vec2<double>;

struct Rectangle {
  Place corner, size;
};

/// 0xRRGGBB, row by row from the top.
struct Bitmap {
  int width = 0, height = 0;
  std::vector<std::uint32_t> pixels;
};

struct Pen {
  Colour colour;
  double width = 0.7;
  bool is_dashed = false;
};

/// From the baseline to the middle of a digit, as a share of the size of the letters.
inline constexpr double kHalfALetter = 0.36;

struct Lettering {
  double size = 10;
  double anchor = 0.5;  ///< The share of the text that comes before its place.
  bool runs_upwards = false;
};

/// What a picture is drawn on.
class Canvas {
 public:
  virtual ~Canvas() = default;

  virtual double pixels_per_point() const = 0;
  /// A place that is not finite breaks the line.
  virtual void line(std::span<const Place> places, const Pen& pen) = 0;
  virtual void disc(const Place& center, double radius, const Colour& colour) = 0;
  /// Valid UTF-8, whose letters are centred on the place's height.
  virtual void text(const std::string& words, const Place& place, const Lettering& lettering) = 0;
  virtual void image(const Rectangle& area, const Bitmap& bitmap) = 0;
  virtual void begin_clipping(const Rectangle& area) = 0;
  virtual void end_clipping() = 0;
};

/// Calls `visit(place, begins_a_line)` for each finite place.
template <class Visit>
void for_each_place(std::span<const Place> places, Visit visit) {
  bool is_broken = true;
  for (const Place& place : places) {
    const bool is_finite = std::isfinite(place.x + place.y);
    if (is_finite) visit(place, is_broken);
    is_broken = !is_finite;
  }
}

// In points.
Place size_of(const Picture& picture);
void draw(const Picture& picture, Canvas& canvas);

Bitmap as_bitmap(const Picture& picture, int width);
std::string as_png(const Bitmap& bitmap);
std::string as_svg(const Picture& picture, int width);
std::string as_gif(const Animation& animation, int width);

/// The usual width of a picture, in pixels.
int pixels_of(const Picture& picture);

}  // namespace carom::drawing
