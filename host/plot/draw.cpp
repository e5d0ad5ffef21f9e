#include <algorithm>
#include <array>
#include <cmath>

#include "host/io/text.hpp"
#include "host/plot/canvas.hpp"
#include "host/plot/colours.hpp"
#include "host/plot/markup.hpp"
#include "host/plot/scales.hpp"

// Lays a picture out, whatever the canvas.

namespace carom::drawing {
namespace {

constexpr double kLetters = 9.5, kTitleLetters = 11;
constexpr double kTitleHeight = 26, kLegendRow = 15;
constexpr double kTickLength = 3.5;
constexpr double kBarGap = 12, kBarWidth = 11;
constexpr std::size_t kMostNamedCategories = 16;

/// An estimate, which is the same on every canvas.
double width_of(std::string_view text, double size = kLetters) {
  return 0.6 * size * static_cast<double>(io::characters_in(text));
}

double widest(const std::vector<Tick>& ticks) {
  double width = 0;
  for (const Tick& tick : ticks) width = std::max(width, width_of(tick.label));
  return width;
}

std::vector<Tick> ticks_of_bar(const ColourBar& bar) {
  if (bar.categories.empty() || bar.categories.size() > kMostNamedCategories)
    return ticks_of(bar.scale, 5);
  std::vector<Tick> ticks;
  ticks.reserve(bar.categories.size());
  for (const std::string& name : bar.categories)
    ticks.push_back({bar.scale.low + 0.5 + static_cast<double>(ticks.size()), shown(name, 24)});
  return ticks;
}

/// Which cells each of so many pixels covers: from one up to another.
std::vector<std::pair<std::size_t, std::size_t>> cells_under(const std::vector<double>& edges,
                                                             const Scale& scale, int pixels) {
  std::vector<std::pair<std::size_t, std::size_t>> cells(static_cast<std::size_t>(pixels));
  for (std::size_t cell = 0; cell + 1 < edges.size(); ++cell) {
    const auto [from, to] =
        std::minmax({scale.share_of(edges[cell]), scale.share_of(edges[cell + 1])});
    const auto first = std::min<long>(std::lrint(from * pixels), pixels - 1);
    const auto last = std::clamp<long>(std::lrint(to * pixels), first + 1, pixels);
    for (long pixel = std::max(first, 0L); pixel < last; ++pixel) {
      auto& covered = cells[static_cast<std::size_t>(pixel)];
      covered = {covered.second == 0 ? cell : covered.first, cell + 1};
    }
  }
  return cells;
}

/// A pixel takes the mean colour of its cells.
Bitmap bitmap_of(const Raster& raster, const ColourBar& bar, const Scale& x, const Scale& y,
                 const Place& pixels) {
  Bitmap bitmap{static_cast<int>(pixels.x), static_cast<int>(pixels.y)};
  const auto columns = cells_under(raster.x_edges, x, bitmap.width);
  auto rows = cells_under(raster.y_edges, y, bitmap.height);
  std::ranges::reverse(rows);
  for (const auto& [first_row, last_row] : rows) {
    for (const auto& [first_column, last_column] : columns) {
      Colour mean = kPaper;
      double cells = 0;
      for (std::size_t row = first_row; row < last_row; ++row) {
        for (std::size_t column = first_column; column < last_column; ++column)
          mean = mixed(mean, bar.at(raster.values[row * (raster.x_edges.size() - 1) + column]),
                       1 / ++cells);
      }
      bitmap.pixels.push_back(packed(mean));
    }
  }
  return bitmap;
}

class PanelPainter {
 public:
  PanelPainter(const Panel& panel, bool is_alone) : panel_(panel) {
    Place size = is_alone ? Place{360, 260} : Place{240, 180};
    if (panel.is_to_scale) {
      const double aspect = std::abs((panel.y.high - panel.y.low) / (panel.x.high - panel.x.low));
      size.x = std::min(size.x, 1.3 * size.y / aspect);
      size.y = size.x * aspect;
    }
    y_ticks_ = ticks_of(panel.y, std::max(size.y / 45, 2.5));
    x_ticks_ = ticks_of(panel.x, std::max(size.x / 55, 2.5));
    if (widest(x_ticks_) > 40) x_ticks_ = ticks_of(panel.x, size.x / 100);
    box_ = {{panel.has_axes ? widest(y_ticks_) + 32 : 14, 6}, size};
    lay_out_legend();
  }

  Place size() const {
    const double right =
        panel_.bar ? kBarGap + kBarWidth + widest(ticks_of_bar(*panel_.bar)) + 32 : 20;
    return box_.corner + box_.size + Place{right, panel_.has_axes ? 40.0 : 14.0};
  }

  /// To the left and above.
  Place margins() const { return box_.corner; }
  void set_margins(const Place& margins) { box_.corner = margins; }

  void paint(Canvas& canvas, const Place& corner) {
    box_.corner = box_.corner + corner;
    if (panel_.raster) paint_raster(canvas, box_, *panel_.raster, panel_.x, panel_.y);
    canvas.begin_clipping(box_);
    for (const Layer& layer : panel_.layers) paint_layer(canvas, layer);
    canvas.end_clipping();
    if (panel_.has_axes) paint_axes(canvas);
    if (panel_.bar) paint_bar(canvas, *panel_.bar);
    for (const auto& [layer, offset] : legend_)
      paint_key(canvas, *layer, {box_.corner.x + offset.x, corner.y + offset.y});
  }

 private:
  /// Above the axes, where it hides nothing.
  void lay_out_legend() {
    Place next{0, kLegendRow / 2};
    for (const Layer& layer : panel_.layers) {
      if (layer.label.empty()) continue;
      const double width = 32 + width_of(shown(layer.label, 48));
      if (next.x != 0 && next.x + width > box_.size.x + 16) next = {0, next.y + kLegendRow};
      legend_.emplace_back(&layer, next);
      next.x += width;
      box_.corner.y = next.y + kLegendRow / 2 + 4;
    }
  }

  /// Far outside, a place would overflow a canvas's fixed point.
  Place place_of(double x, double y) const {
    const auto near = [](double share) { return std::clamp(share, -1e3, 1e3); };
    return box_.corner + Place{near(panel_.x.share_of(x)) * box_.size.x,
                               near(1 - panel_.y.share_of(y)) * box_.size.y};
  }

  void paint_raster(Canvas& canvas, const Rectangle& area, const Raster& raster, const Scale& x,
                    const Scale& y) const {
    canvas.image(
        area, bitmap_of(raster, panel_.bar.value(), x, y, canvas.pixels_per_point() * area.size));
  }

  void paint_line(Canvas& canvas, const Layer& layer) const {
    std::vector<Place> run;
    for (std::size_t i = 0; i < layer.x.size(); ++i) {
      run.push_back(place_of(layer.x[i], layer.y[i]));
      const bool is_last = i + 1 == layer.x.size();
      const Colour& colour = layer.colours[layer.colours.size() == 1 ? 0 : i];
      if (!is_last && (layer.colours.size() == 1 || layer.colours[i + 1] == colour)) continue;
      canvas.line(run, {colour, layer.width, layer.is_dashed});
      run = {run.back()};
    }
  }

  void paint_layer(Canvas& canvas, const Layer& layer) const {
    if (layer.kind == Layer::Kind::kLine) {
      paint_line(canvas, layer);
      return;
    }
    for (std::size_t i = 0; i < layer.x.size(); ++i) {
      const auto [x, y] = std::pair(layer.x[i], layer.y[i]);
      const Place center = place_of(x, y);
      if (!std::isfinite(center.x + center.y)) continue;
      const Colour& colour = layer.colours[layer.colours.size() == 1 ? 0 : i];
      if (layer.kind == Layer::Kind::kDiscs) {
        canvas.disc(center, std::abs(place_of(x + layer.spans[i], y).x - center.x), colour);
        continue;
      }
      if (!layer.spans.empty()) {
        const double least = panel_.y.is_logarithmic ? panel_.y.low : -HUGE_VAL;
        canvas.line(std::array{place_of(x, std::max(y - layer.spans[i], least)),
                               place_of(x, y + layer.spans[i])},
                    {colour, 0.9});
      }
      canvas.disc(center, layer.width / 2, colour);
    }
  }

  static void paint_key(Canvas& canvas, const Layer& layer, const Place& place) {
    if (layer.kind == Layer::Kind::kLine) {
      canvas.line(std::array{place, place + Place{16, 0}},
                  {layer.colours.front(), layer.width, layer.is_dashed});
    } else {
      canvas.disc(place + Place{8, 0}, 2.5, faded(layer.colours.front(), 1));
    }
    canvas.text(shown(layer.label, 48), place + Place{21, 0}, {kLetters, 0});
  }

  static void paint_frame(Canvas& canvas, const Rectangle& area) {
    const auto [from, size] = area;
    canvas.line(
        std::array{from, from + Place{size.x, 0}, from + size, from + Place{0, size.y}, from},
        {kInk});
  }

  /// Along a side from `origin`, pointing `outwards`.
  static void paint_scale(Canvas& canvas, const Scale& scale, const std::vector<Tick>& ticks,
                          const Place& origin, const Place& side, const Place& outwards) {
    const bool is_upright = outwards.y == 0;
    for (const auto& [value, label] : ticks) {
      const Place at = origin + scale.share_of(value) * side;
      canvas.line(std::array{at, at + (label.empty() ? 0.55 : 1) * kTickLength * outwards}, {kInk});
      if (!label.empty())
        canvas.text(label, at + (is_upright ? 6.0 : 11.0) * outwards,
                    {kLetters, (1 - outwards.x) / 2});
    }
    const std::string label = shown(scale.label, 56);
    const double room = (length(side) + 40) / width_of(label, 1);
    if (!label.empty()) {
      canvas.text(label, origin + side / 2.0 + (is_upright ? widest(ticks) + 18 : 27) * outwards,
                  {std::min(kLetters + 0.5, room), 0.5, is_upright});
    }
  }

  void paint_axes(Canvas& canvas) const {
    const Place origin = box_.corner + Place{0, box_.size.y};
    paint_frame(canvas, box_);
    paint_scale(canvas, panel_.x, x_ticks_, origin, {box_.size.x, 0}, {0, 1});
    paint_scale(canvas, panel_.y, y_ticks_, origin, {0, -box_.size.y}, {-1, 0});
  }

  void paint_bar(Canvas& canvas, const ColourBar& bar) const {
    const Rectangle area{box_.corner + Place{box_.size.x + kBarGap, 0}, {kBarWidth, box_.size.y}};
    Bitmap strip{1, static_cast<int>(canvas.pixels_per_point() * area.size.y)};
    for (auto row = static_cast<std::size_t>(strip.height); row-- > 0;)
      strip.pixels.push_back(
          packed(bar.colours[row * bar.colours.size() / static_cast<std::size_t>(strip.height)]));
    canvas.image(area, strip);
    paint_frame(canvas, area);
    paint_scale(canvas, bar.scale, ticks_of_bar(bar), area.corner + area.size, {0, -area.size.y},
                {1, 0});
  }

  const Panel& panel_;
  Rectangle box_;
  std::vector<Tick> x_ticks_, y_ticks_;
  std::vector<std::pair<const Layer*, Place>> legend_;
};

/// Panels in equal cells, with their axes in line.
struct Page {
  explicit Page(const Picture& picture) : columns(std::min<std::size_t>(picture.panels.size(), 2)) {
    const auto larger = [](const Place& a, const Place& b) {
      return Place{std::max(a.x, b.x), std::max(a.y, b.y)};
    };
    Place margins;
    for (const Panel& panel : picture.panels)
      margins = larger(margins, painters.emplace_back(panel, columns == 1).margins());
    for (PanelPainter& painter : painters) {
      painter.set_margins(margins);
      cell = larger(cell, painter.size());
    }
  }

  Place corner_of(std::size_t panel) const {
    const std::size_t row = panel / columns;
    return {static_cast<double>(panel % columns) * cell.x,
            kTitleHeight + static_cast<double>(row) * cell.y};
  }
  Place size() const {
    return {static_cast<double>(columns) * cell.x, corner_of(painters.size() - 1).y + cell.y};
  }

  std::size_t columns;
  std::vector<PanelPainter> painters;
  Place cell;
};

}  // namespace

Place size_of(const Picture& picture) { return Page(picture).size(); }

int pixels_of(const Picture& picture) { return static_cast<int>(2.5 * size_of(picture).x); }

void draw(const Picture& picture, Canvas& canvas) {
  Page page(picture);
  const std::string title = shown(picture.title, 100);
  const double width = page.size().x;
  canvas.text(title, {width / 2, kTitleHeight / 2 + 2},
              {std::min(kTitleLetters, (width - 10) / width_of(title, 1))});
  for (std::size_t i = 0; i < page.painters.size(); ++i)
    page.painters[i].paint(canvas, page.corner_of(i));
}

}  // namespace carom::drawing
