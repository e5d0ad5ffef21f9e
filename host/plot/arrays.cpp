#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "carom/math/scalar.hpp"
#include "host/plot/colours.hpp"
#include "host/plot/scales.hpp"
#include "host/plot/subjects.hpp"

namespace carom::drawing {
namespace {

constexpr std::array<std::string_view, 4> kPortraits{"position_", "velocity_", "x_vx_", "y_vy_"};

std::vector<double> numbers_of(const Array& array) {
  return std::visit([](const auto& all) { return std::vector<double>(all.begin(), all.end()); },
                    array.values);
}

bool is_a_histogram(const Array& array) {
  return std::holds_alternative<std::vector<std::uint64_t>>(array.values) ||
         array.unit.ends_with("/area");
}

/// Doors count from 1, after the three other ends, which are named only if they occur.
ColourBar bar_of_doors(const std::vector<std::string>& doors, std::span<const double> exits) {
  std::vector<std::string> names{"pinned", "undecided", "the open"};
  std::vector<Colour> colours{kInk, kPale, kGrey};
  const double first = std::clamp(std::ranges::min(exits), -2.0, doors.empty() ? 0.0 : 1.0);
  names.erase(names.begin(), names.begin() + static_cast<int>(first) + 2);
  colours.erase(colours.begin(), colours.begin() + static_cast<int>(first) + 2);
  for (std::size_t door = 0; door < doors.size(); ++door) {
    names.push_back(doors[door]);
    colours.push_back(distinct_colour(door));
  }
  return bar_of_kinds(first, names, colours);
}

/// Counts and times that span decades get a logarithmic scale.
bool spans_decades(std::vector<double> values) {
  std::erase_if(values, [](double value) { return !(value > 0); });
  if (values.empty()) return false;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return std::ranges::max(values) > 8 * *middle;
}

ColourBar bar_for(const Array& array, std::span<const double> values, const Provenance& run) {
  if (array.name == "basins") return bar_of_doors(run.doors, values);
  if (array.name == "motion") return bar_of_motions();
  if (array.name == "is_chaotic")
    return bar_of_kinds(0, {"regular", "chaotic"}, {distinct_colour(0), distinct_colour(3)});
  if (array.name == "visited_boxes")
    return bar_of_kinds(0, {"empty", "visited"}, {kPaper, distinct_colour(0)});
  if (array.name == "finite_time_lyapunov")
    return bar_of_exponents(label_of("lyapunov", array.unit), values);
  const bool has_counts = std::holds_alternative<std::vector<std::uint64_t>>(array.values);
  const bool is_logarithmic = (is_a_histogram(array) || array.name == "escape_times") &&
                              spans_decades({values.begin(), values.end()});
  ColourBar bar =
      bar_over(has_counts ? array.unit
                          : label_of(is_a_histogram(array) ? "density" : array.name, array.unit),
               values, is_logarithmic);
  // From zero, or noise would look like structure.
  if (is_a_histogram(array) && !is_logarithmic) bar.scale.low = 0;
  return bar;
}

Panel map_of(const Array& array, const Provenance& run) {
  std::vector<double> values = numbers_of(array);
  if (is_a_histogram(array) || array.name == "period_in_cycles")
    std::ranges::replace(values, 0.0, not_a_number());
  const auto [rows, columns] = std::tie(array.axes[0], array.axes[1]);
  ColourBar bar = bar_for(array, values, run);
  Panel panel = map_panel({columns.edges, rows.edges, std::move(values)}, std::move(bar),
                          label_of(columns.name), label_of(rows.name));
  const double aspect = (panel.y.high - panel.y.low) / (panel.x.high - panel.x.low);
  panel.is_to_scale =
      columns.name == "x" && rows.name == "y" && !run.is_tree && aspect > 0.1 && aspect < 10;
  if (run.is_tree && rows.name == "y") std::swap(panel.y.low, panel.y.high);
  if (rows.name == "time" && rows.edges.size() > 2)
    panel.y = {"time", rows.edges[1], rows.edges.back(), true};
  return panel;
}

/// Unequal bins are a ladder of round numbers, which is drawn as a density on logarithmic axes.
Panel steps_of(const std::vector<double>& edges, std::vector<double> values,
               const std::string& x_label, const std::string& unit) {
  const std::size_t bins = values.size();
  const bool is_a_ladder =
      std::abs((edges[1] - edges[0]) * static_cast<double>(bins) / (edges.back() - edges[0]) - 1) >
      1e-6;
  Panel panel{
      .x = {.label = x_label, .is_logarithmic = is_a_ladder},
      .y = {.label = is_a_ladder ? unit + " per unit" : unit, .is_logarithmic = is_a_ladder}};
  Layer& line = panel.layers.emplace_back(Layer{.colours = {distinct_colour(0)}, .width = 1.3});
  for (std::size_t i = 0; i < bins; ++i) {
    if (is_a_ladder)
      values[i] = values[i] > 0 ? values[i] / (edges[i + 1] - edges[i]) : not_a_number();
    line.x.insert(line.x.end(),
                  {is_a_ladder && edges[i] == 0 ? not_a_number() : edges[i], edges[i + 1]});
    line.y.insert(line.y.end(), 2, values[i]);
  }
  fit(panel);
  if (!is_a_ladder) panel.y.low = 0;
  return panel;
}

Panel distribution_of(const Array& array) {
  constexpr std::size_t kBins = 60;
  const std::vector<double> values = numbers_of(array);
  Extent extent;
  extent.add(values);
  Scale scale;
  extent.set(scale, 1e-6);
  std::vector<double> edges(kBins + 1);
  for (std::size_t i = 0; i <= kBins; ++i)
    edges[i] = std::lerp(scale.low, scale.high, static_cast<double>(i) / kBins);
  std::vector<double> counts(kBins);
  for (const double value : values) {
    if (std::isfinite(value))
      ++counts[std::min(static_cast<std::size_t>(scale.share_of(value) * kBins), kBins - 1)];
  }
  return steps_of(edges, counts, label_of(array.name, array.unit), "members");
}

/// The node, if this is one of its portraits.
std::optional<std::string> node_of(const Array& array) {
  for (const std::string_view plane : kPortraits)
    if (array.name.starts_with(plane)) return array.name.substr(plane.size());
  return std::nullopt;
}

}  // namespace

Panel map_panel(Raster raster, ColourBar bar, std::string x_label, std::string y_label) {
  Panel panel{.x = {std::move(x_label)}, .y = {std::move(y_label)}, .bar = std::move(bar)};
  for (const auto& [scale, edges] :
       {std::pair{&panel.x, &raster.x_edges}, {&panel.y, &raster.y_edges}}) {
    Extent{edges->front(), edges->back()}.set(*scale, 0);
    if (edges->size() == 2) *edges = {scale->low, scale->high};
  }
  panel.raster = std::move(raster);
  return panel;
}

ColourBar bar_of_exponents(std::string label, std::span<const double> values) {
  ColourBar bar = bar_over(std::move(label), values);
  const auto [low, high] = std::pair(bar.scale.low, bar.scale.high);
  // A billiard's exponents dip below zero only by chance.
  if (high <= 0 || low > -high / 10) return bar;
  const std::vector<Colour>& all = diverging_colours();
  const double reach = std::max(-low, high);
  const auto at = [&](double value) {
    return all.begin() + std::lrint((value / reach + 1) / 2 * static_cast<double>(all.size()));
  };
  bar.colours = {at(low), at(high)};
  return bar;
}

ColourBar bar_of_motions() {
  return bar_of_kinds(0, {"unsettled", "periodic", "subharmonic", "chaotic", "blown up"},
                      {kPale, distinct_colour(0), distinct_colour(6), distinct_colour(1), kInk});
}

std::vector<Picture> pictures_of_arrays(const Result& result) {
  std::vector<Picture> pictures;
  for (const Array& array : result.arrays) {
    // A sheet of the same name is drawn in its place, but for the points of a section.
    if (array.axes.size() > 2 || (std::ranges::contains(result.sheets, array.name, &Sheet::name) &&
                                  !array.name.starts_with("section_")))
      continue;
    const Axis& first = array.axes.front();
    if (first.name == "member") {
      const bool is_a_number = std::holds_alternative<std::vector<double>>(array.values) &&
                               array.name != "wavelength" && array.name != "wind_magnitude";
      if (is_a_number && first.edges.size() > 20)
        pictures.push_back({array.name, "", {distribution_of(array)}});
    } else if (array.axes.size() == 1) {
      pictures.push_back(
          {array.name,
           "",
           {steps_of(first.edges, numbers_of(array), label_of(first.name), array.unit)}});
    } else {
      const std::optional<std::string> node = node_of(array);
      const std::string name = node ? "portraits_" + *node : array.name;
      if (pictures.empty() || pictures.back().name != name) pictures.push_back({name});
      pictures.back().panels.push_back(map_of(array, result.provenance));
    }
  }
  return pictures;
}

}  // namespace carom::drawing
