#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>

#include "carom/tree/settings.hpp"
#include "host/formula/formula.hpp"
#include "host/plot/colours.hpp"
#include "host/plot/scales.hpp"
#include "host/plot/subjects.hpp"
#include "host/report/sweep.hpp"

namespace carom::drawing {
namespace {

/// With more values of a second parameter, curves give way to a map.
constexpr std::size_t kMostCurves = 6;
constexpr std::string_view kSantalo = "santalo_";

using Points = std::vector<const Result*>;

double parameter_of(const Result* point, const std::string& name) {
  return point->provenance.parameters.at(name);
}

double value_of(const Result& point, const std::string& name) {
  const Estimate* estimate = report::find_estimate(point, name);
  return estimate != nullptr ? estimate->value : NAN;
}

/// A parameter that changes, and its values in rising order.
struct Dimension {
  std::string name;
  std::vector<double> values;

  std::size_t index_of(const Result* point) const {
    return static_cast<std::size_t>(std::ranges::lower_bound(values, parameter_of(point, name)) -
                                    values.begin());
  }

  std::vector<double> edges() const {
    std::vector<double> all{values[0] - (values[1] - values[0]) / 2};
    for (std::size_t i = 1; i < values.size(); ++i)
      all.push_back(std::midpoint(values[i - 1], values[i]));
    all.push_back(2 * values.back() - all.back());
    return all;
  }
};

/// The two parameters with the most values, and the points at the first values of any others.
struct Slice {
  explicit Slice(const Result& sweep) {
    for (const Result& point : sweep.sweep) points.push_back(&point);
    for (const std::string& name : sweep.provenance.swept) {
      std::vector<double> values(points.size());
      std::ranges::transform(points, values.begin(),
                             [&](auto* point) { return parameter_of(point, name); });
      std::ranges::sort(values);
      values.erase(std::ranges::unique(values).begin(), values.end());
      dimensions.push_back({name, values});
    }
    std::ranges::stable_sort(dimensions, std::greater{}, [](const Dimension& any) {
      return std::min(any.values.size(), kMostCurves + 1);
    });
    while (dimensions.size() > 2 || (dimensions.size() == 2 && dimensions[1].values.size() == 1))
      fix_last();
    std::ranges::stable_sort(points, {},
                             [&](auto* point) { return dimensions[0].index_of(point); });
  }

  void fix_last() {
    const std::string name = std::move(dimensions.back().name);
    dimensions.pop_back();
    const double value = parameter_of(points.front(), name);
    std::erase_if(points, [&](auto* point) { return parameter_of(point, name) != value; });
    fixed += fmt::format(", {} = {:g}", name, value);
  }

  bool is_a_map() const {
    return dimensions.size() == 2 && dimensions[1].values.size() > kMostCurves;
  }

  Points points;
  std::vector<Dimension> dimensions;
  std::string fixed;
};

template <class ValueOf, class BarOf>
Panel map_of(const Slice& slice, ValueOf value_at, BarOf bar_of) {
  const auto [across, up] = std::tie(slice.dimensions[0], slice.dimensions[1]);
  Raster raster{across.edges(), up.edges(),
                std::vector<double>(across.values.size() * up.values.size())};
  for (const Result* point : slice.points)
    raster.values[up.index_of(point) * across.values.size() + across.index_of(point)] =
        value_at(*point);
  ColourBar bar = bar_of(raster.values);
  return map_panel(std::move(raster), std::move(bar), across.name, up.name);
}

/// What most of a point's trees do.
double motion_at(const Result& point) {
  if (point.counts.completed == 0) return static_cast<double>(tree::Motion::kBlownUp);
  std::array shares{1.0, value_of(point, "periodic_fraction"),
                    value_of(point, "subharmonic_fraction"),
                    max(value_of(point, "chaotic_fraction"), 0.0)};
  shares[0] -= shares[1] + shares[2] + shares[3];
  return static_cast<double>(std::ranges::max_element(shares) - shares.begin());
}

/// The user's formula, between the points as well as at them.
Layer closed_form_of(const std::string& text, const Result& first, const Dimension& across) {
  constexpr int kSamples = 400;
  std::vector<std::string> names;
  std::vector<double> values;
  for (const auto& [name, value] : first.provenance.parameters) {
    names.push_back(name);
    values.push_back(value);
  }
  const formula::Formula formula = formula::parse(text, names, {"--closed-form"});
  double& swept =
      values[static_cast<std::size_t>(std::ranges::find(names, across.name) - names.begin())];
  Layer line;
  for (int i = 0; i <= kSamples; ++i) {
    swept = std::lerp(across.values.front(), across.values.back(), i / double{kSamples});
    line.x.push_back(swept);
    line.y.push_back(formula::evaluate(formula, values));
  }
  return line;
}

void add_curve(Panel& panel, const Points& points, const Dimension& across, const std::string& name,
               const Options& options, Layer dots) {
  Layer known;
  for (const Result* point : points) {
    const Estimate* estimate = report::find_estimate(*point, name);
    dots.x.push_back(parameter_of(point, across.name));
    dots.y.push_back(value_of(*point, name));
    dots.spans.push_back(estimate != nullptr ? estimate->error.value_or(0) : 0);
    known.y.push_back(value_of(*point, std::string(kSantalo) + name));
  }
  known.x = dots.x;
  if (options.closed_form) known = closed_form_of(*options.closed_form, *points.front(), across);
  known.colours = {kInk};
  if (std::ranges::count_if(known.y, [](double y) { return std::isfinite(y); }) > 1) {
    if (panel.layers.empty())
      known.label = options.closed_form ? "closed form" : "Santaló's formula";
    if (dots.label.empty()) dots.label = "measured";
    panel.layers.push_back(std::move(known));
  } else if (points.size() > 60) {
    panel.layers.push_back({.x = dots.x, .y = dots.y, .colours = dots.colours, .width = 0.6});
  }
  panel.layers.push_back(std::move(dots));
}

Panel curves_of(const Slice& slice, const std::string& name, std::string label,
                const Options& options) {
  const Dimension& across = slice.dimensions.front();
  const Dimension& other = slice.dimensions.back();
  const bool has_several = slice.dimensions.size() == 2;
  Panel panel{.x = {across.name}, .y = {std::move(label)}};
  for (std::size_t i = 0; i < (has_several ? other.values.size() : 1); ++i) {
    Points points = slice.points;
    std::erase_if(points, [&](auto* point) { return has_several && other.index_of(point) != i; });
    add_curve(panel, points, across, name, options,
              {.kind = Layer::Kind::kDots,
               .colours = {distinct_colour(i)},
               .width = points.size() > 60 ? 2 : 4.5,
               .label = has_several ? fmt::format("{} = {:g}", other.name, other.values[i]) : ""});
  }
  fit(panel);
  // Points without a value keep their room.
  Extent{across.values.front(), across.values.back()}.set(panel.x, 0.04);
  return panel;
}

std::vector<Picture> bifurcations_of(Slice slice) {
  if (slice.dimensions.size() == 2) slice.fix_last();
  const std::string& parameter = slice.dimensions.front().name;
  std::map<std::string, Layer> by_node;
  for (const Result* point : slice.points) {
    for (const Sheet& sheet : point->sheets) {
      if (!sheet.name.starts_with("section_")) continue;
      Layer& dots = by_node[sheet.name.substr(sheet.name.find('_'))];
      const std::vector<double> x = column_of(sheet, "x");
      // The later half, in which less is left of the start.
      dots.y.insert(dots.y.end(), x.begin() + std::ssize(x) / 2, x.end());
      dots.x.resize(dots.y.size(), parameter_of(point, parameter));
    }
  }
  std::vector<Picture> pictures;
  for (auto& [node, dots] : by_node) {
    Panel panel{.x = {parameter},
                .y = {"x after each cycle [length]"},
                .layers = {cloud_of(std::move(dots.x), std::move(dots.y))}};
    fit(panel);
    pictures.push_back({"bifurcations" + node, slice.fixed, {panel}});
  }
  return pictures;
}

/// Those that a run has in any case come last.
std::vector<std::string> subjects_of(const Result& sweep) {
  std::vector<std::string> names = report::estimate_names(sweep);
  std::erase_if(names, [](const std::string& name) { return name.starts_with(kSantalo); });
  std::ranges::stable_partition(names,
                                [](const std::string& name) { return name != "mean_free_time"; });
  return names;
}

/// A door's name may hold anything.
std::string as_file_name(std::string name, const std::vector<Picture>& others) {
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  while (std::ranges::contains(others, name, &Picture::name)) name += '_';
  return name;
}

}  // namespace

std::vector<Picture> pictures_of_sweep(const Result& sweep, const Options& options) {
  const Slice slice(sweep);
  if (slice.is_a_map() && options.closed_form)
    throw InputError({"--closed-form"}, "is for curves, and this sweep is a map");
  std::vector<Picture> pictures = bifurcations_of(slice);
  const std::vector<std::string> names = subjects_of(sweep);
  if (slice.is_a_map() && std::ranges::contains(names, "periodic_fraction")) {
    pictures.push_back({"motion", slice.fixed, {map_of(slice, motion_at, [](auto&) {
                          return bar_of_motions();
                        })}});
  }
  for (const std::string& name : names) {
    const auto has_it = [&](const Result& point) {
      return report::find_estimate(point, name) != nullptr;
    };
    const std::string label =
        label_of(name, std::ranges::find_if(sweep.sweep, has_it)->estimate(name).unit);
    const auto bar_of = [&](std::span<const double> values) {
      return name == "lyapunov" ? bar_of_exponents(label, values) : bar_over(label, values);
    };
    const auto missing =
        std::ranges::count_if(slice.points, [&](const Result* point) { return !has_it(*point); });
    pictures.push_back(
        {as_file_name(name, pictures),
         missing == 0 ? slice.fixed
                      : fmt::format("{} (none at {} of {} points)", slice.fixed, missing,
                                    slice.points.size()),
         {slice.is_a_map()
              ? map_of(
                    slice, [&](const Result& point) { return value_of(point, name); }, bar_of)
              : curves_of(slice, name, label, options)}});
  }
  return pictures;
}

}  // namespace carom::drawing
