#include "host/flow/cover.hpp"

#include <array>
#include <utility>

#include "carom/math/series_program.hpp"

namespace carom::flow {
namespace {

using formula::Interval;

/// The cover is then tight to about a hundredth of its size.
constexpr std::size_t kMostUndecided = 512;
constexpr int kMostHalvings = 400, kMostRounds = 64;

struct Patch {
  Interval x, y;

  std::array<Patch, 4> quarters() const {
    const double across = (x.low + x.high) / 2;
    const double up = (y.low + y.high) / 2;
    return {{{{x.low, across}, {y.low, up}},
             {{across, x.high}, {y.low, up}},
             {{x.low, across}, {up, y.high}},
             {{across, x.high}, {up, y.high}}}};
  }
  table::Box box() const { return {{x.low, y.low}, {x.high, y.high}}; }
};

std::optional<Interval> bound_on(const formula::Formula& level, const Patch& patch,
                                 const Interval& times, const Vec2<double>& offset = {}) {
  std::array<Interval, series::kVariables> variables{patch.x, patch.y};
  variables[series::kTime] = times;
  variables[series::kOffsetX] = {offset.x, offset.x};
  variables[series::kOffsetY] = {offset.y, offset.y};
  return bound(level, variables);
}

enum class Verdict : unsigned char { kOutside, kUndecided, kInside };

Verdict judge(const std::vector<formula::Formula>& levels, const Patch& patch,
              const Interval& times) {
  Verdict verdict = Verdict::kInside;
  for (const formula::Formula& level : levels) {
    const std::optional<Interval> values = bound_on(level, patch, times);
    if (!values || values->low >= 0) return Verdict::kOutside;
    if (values->high >= 0) verdict = Verdict::kUndecided;
  }
  return verdict;
}

std::optional<table::Box> narrowed(const std::vector<formula::Formula>& formulas,
                                   const table::Box& within, const Interval& times) {
  std::optional<table::Box> hull;
  const auto include = [&hull](const Patch& patch) {
    hull = patch.box().with(hull.value_or(patch.box()));
  };
  const auto is_included = [&hull](const Patch& patch) {
    return hull && hull->with(patch.box()).area() == hull->area();
  };
  const Vec2<double> low = convert<double>(within.low);
  const Vec2<double> high = convert<double>(within.high);
  std::vector<Patch> undecided{{{low.x, high.x}, {low.y, high.y}}};
  for (int i = 0; i < kMostHalvings && undecided.size() < kMostUndecided; ++i) {
    for (const Patch& whole : std::exchange(undecided, {})) {
      for (const Patch& patch : whole.quarters()) {
        const Verdict verdict =
            is_included(patch) ? Verdict::kOutside : judge(formulas, patch, times);
        if (verdict == Verdict::kInside) include(patch);
        if (verdict == Verdict::kUndecided) undecided.push_back(patch);
      }
    }
  }
  for (const Patch& patch : undecided) include(patch);
  return hull;
}

}  // namespace

std::optional<table::Box> cover(std::span<const formula::Expression> levels,
                                const table::Box& within, const Interval& times) {
  std::vector<formula::Formula> formulas;
  formulas.reserve(levels.size());
  for (const formula::Expression& level : levels) formulas.push_back(level.extract());
  // Along an axis, only patches as thin as the last hull may be decided.
  table::Box box = within;
  for (int i = 0; i < kMostRounds; ++i) {
    const std::optional<table::Box> next = narrowed(formulas, box, times);
    if (!next || next->area() >= box.area() / 4) return next;
    box = *next;
  }
  return box;
}

std::vector<Vec2<double>> tiles_along(formula::Expression level, const Vec2<double>& offset,
                                      const Vec2<double>& corner, double side, int across,
                                      double margin) {
  const formula::Formula formula = level.extract();
  std::vector<Vec2<double>> tiles{corner};
  for (int span = across / 2; span > 0; span /= 2) {
    const double size = span * side;
    for (const Vec2<double>& whole : std::exchange(tiles, {})) {
      for (const Vec2<double>& step : {Vec2<double>{0, 0}, {1, 0}, {0, 1}, {1, 1}}) {
        const auto [x, y] = fma(size, step, whole);
        const Patch patch{{x - margin, x + size + margin}, {y - margin, y + size + margin}};
        if (const auto values = bound_on(formula, patch, {}, offset); values && values->holds(0))
          tiles.push_back({x, y});
      }
    }
  }
  return tiles;
}

}  // namespace carom::flow
