#include <algorithm>
#include <array>

#include "host/plot/colours.hpp"
#include "host/plot/scales.hpp"
#include "host/plot/subjects.hpp"

namespace carom::drawing {
namespace {

enum class Axes : std::uint8_t { kLinear, kLogX, kLogY, kLogBoth };

/// One panel of a sheet's picture, against its first column.
struct Chart {
  std::string_view sheet;  ///< How its name begins.
  std::string_view label;
  std::array<std::string_view, 2> columns;
  Axes axes = Axes::kLinear;
};

constexpr auto kCharts = std::to_array<Chart>({
    {"survival_in_", "share still inside", {"survival"}, Axes::kLogY},
    {"survival_in_", "share still inside", {"survival"}, Axes::kLogBoth},
    {"transport", "msd", {"msd"}, Axes::kLogBoth},
    {"transport", "vacf", {"vacf"}, Axes::kLogX},
    {"chaotic_fraction", "chaotic fraction", {"map", "flow"}, Axes::kLogX},
    {"ladder", "portion", {"boundary_map_portion", "phase_space_portion"}},
    {"energy", "mean energy", {"energy", "kinetic"}},
    {"energy", "mean energy", {"mean_energy"}},
    {"speeds", "density [1/speed]", {"density"}},
    {"pair_correlation", "pair correlation g", {"g"}},
    {"colour_shares", "colours left", {"colours_left"}},
    {"history", "loss", {"loss"}},
});

std::vector<double> errors_of(const Sheet& sheet, std::string_view name) {
  const std::vector<double> own = column_of(sheet, std::string(name) + "_error");
  return own.empty() ? column_of(sheet, "error") : own;
}

Panel panel_of(const Sheet& sheet, const Chart& chart) {
  const std::string& across = sheet.columns.front();
  Panel panel{.x = {.label = label_of(across),
                    .is_logarithmic = chart.axes == Axes::kLogX || chart.axes == Axes::kLogBoth},
              .y = {.label = label_of(chart.label), .is_logarithmic = chart.axes >= Axes::kLogY}};
  for (const std::string_view name : chart.columns) {
    Layer line{.x = column_of(sheet, across),
               .y = column_of(sheet, name),
               .colours = {distinct_colour(panel.layers.size() / 2)}};
    if (line.y.empty()) continue;
    if (panel.y.is_logarithmic) std::ranges::replace(line.y, 0.0, NAN);
    if (panel.x.is_logarithmic) std::ranges::replace(line.x, 0.0, NAN);
    Layer dots = line;
    dots.kind = Layer::Kind::kDots;
    dots.width = line.x.size() < 40 ? 4 : 2.2;
    dots.spans = errors_of(sheet, name);
    if (!chart.columns.back().empty()) dots.label = label_of(name);
    panel.layers.insert(panel.layers.end(), {line, dots});
  }
  fit(panel);
  return panel;
}

}  // namespace

std::vector<double> column_of(const Sheet& sheet, std::string_view name) {
  const auto found = std::ranges::find(sheet.columns, name);
  if (found == sheet.columns.end()) return {};
  const auto index = static_cast<std::size_t>(found - sheet.columns.begin());
  std::vector<double> values(sheet.rows.size());
  std::ranges::transform(sheet.rows, values.begin(),
                         [&](const auto& row) { return row.at(index); });
  return values;
}

Layer cloud_of(std::vector<double> x, std::vector<double> y) {
  const bool is_dense = x.size() > 3000;
  return {.kind = Layer::Kind::kDots,
          .x = std::move(x),
          .y = std::move(y),
          .colours = {faded(distinct_colour(0), is_dense ? 0.5 : 1)},
          .width = is_dense ? 1 : 2.5};
}

std::vector<Picture> pictures_of_sheets(const Result& result) {
  std::vector<Picture> pictures;
  for (const Sheet& sheet : result.sheets) {
    Picture picture{sheet.name};
    for (const Chart& chart : kCharts) {
      if (!sheet.name.starts_with(chart.sheet) || sheet.rows.empty()) continue;
      if (Panel panel = panel_of(sheet, chart); !panel.layers.empty())
        picture.panels.push_back(std::move(panel));
    }
    if (sheet.name.starts_with("section_") &&
        !std::ranges::contains(result.arrays, sheet.name, &Array::name)) {
      fit(picture.panels.emplace_back(
          Panel{.x = {label_of("x")},
                .y = {label_of("vx")},
                .layers = {cloud_of(column_of(sheet, "x"), column_of(sheet, "vx"))}}));
    }
    if (!picture.panels.empty()) pictures.push_back(std::move(picture));
  }
  return pictures;
}

}  // namespace carom::drawing
