#pragma once

#include "host/formula/graph.hpp"
#include "host/formula/interval.hpp"
#include "host/table/exact.hpp"

// Where formulas of x, y and t can be negative, by interval arithmetic on ever smaller boxes. No
// part is missed, however thin.

namespace carom::flow {

/// Stands for the whole plane.
constexpr table::Box kEverywhere{{-0x1p70L, -0x1p70L}, {0x1p70L, 0x1p70L}};

inline bool is_bounded(const table::Box& box) { return box.size() < kEverywhere.size() / 1024; }

/// A box around the places within another where all of these are negative at some of these times.
/// None if there is no such place.
std::optional<table::Box> cover(std::span<const formula::Expression> levels,
                                const table::Box& within, const formula::Interval& times);

/// The lower left corners of the squares, out of `across`² with this corner and side, that lie
/// within `margin` of a zero of `level` at time 0. `across` is a power of two.
std::vector<Vec2<double>> tiles_along(formula::Expression level, const Vec2<double>& offset,
                                      const Vec2<double>& corner, double side, int across,
                                      double margin);

}  // namespace carom::flow
