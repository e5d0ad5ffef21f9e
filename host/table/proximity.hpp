#pragma once

#include <functional>

#include "host/table/curve.hpp"

namespace carom::table {

/// Calls `visit(i, j)`, with i < j, for every two boxes within `margin` of each other.
void for_each_near_pair(const std::vector<Box>& boxes, Exact margin,
                        const std::function<void(std::size_t, std::size_t)>& visit);

/// For each point, the first of the points that steps of at most `reach` lead to from it.
std::vector<std::size_t> weld(const std::vector<Point>& points, Exact reach);

}  // namespace carom::table
