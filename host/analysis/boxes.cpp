#include "host/analysis/boxes.hpp"

#include <algorithm>

#include <cmath>

#include "host/engine/backends.hpp"

namespace carom::analysis {
namespace {

/// The middle of the part of a box that lies within `extent`.
double middle_within(double extent, double side, std::size_t index) {
  return (static_cast<double>(index) + share_within(extent, side, index) / 2) * side;
}

}  // namespace

BoxGrid BoxGrid::over(double length, double side) {
  // A length of 4.2 holds 42 boxes of 0.1, whichever way the quotient rounds.
  const auto boxes = [side](double extent) {
    return static_cast<std::size_t>(std::ceil(extent / side * (1 - 1e-14)));
  };
  return {side, length, boxes(length), boxes(2)};
}

std::vector<u32> coarsen(const BoxGrid& grid, std::span<const u32> bits, std::size_t factor) {
  const BoxGrid wide = grid.scaled(static_cast<double>(factor));
  const int shift = std::countr_zero(factor);
  std::vector<u32> coarse(wide.bitmap_words());
  for_each_set_bit(bits, [&](std::size_t box) {
    const std::size_t to =
        (box / grid.columns >> shift) * wide.columns + (box % grid.columns >> shift);
    coarse[to / 32] |= 1U << (to % 32);
  });
  return coarse;
}

Marks Marks::unpack(const BoxGrid& grid, std::span<const u32> bits) {
  Marks marks{grid, std::vector<std::uint8_t>(grid.size())};
  for_each_set_bit(bits, [&](std::size_t box) { marks.visited[box] = 1; });
  return marks;
}

Marks Marks::dilated() const {
  const auto merge = [](std::uint8_t* to, const std::uint8_t* from, std::size_t count) {
#pragma omp simd
    for (std::size_t i = 0; i < count; ++i) to[i] |= from[i];
  };
  const std::size_t width = grid.columns;
  Marks across = *this;
  for (std::size_t first = 0; first < visited.size(); first += width) {
    merge(across.visited.data() + first, visited.data() + first + 1, width - 1);
    merge(across.visited.data() + first + 1, visited.data() + first, width - 1);
  }
  Marks around = across;
  merge(around.visited.data(), across.visited.data() + width, visited.size() - width);
  merge(around.visited.data() + width, across.visited.data(), visited.size() - width);
  return around;
}

FlowWeights::FlowWeights(const engine::Job& job, const BoxGrid& grid)
    : grid_(grid), flights_(grid.size()) {
  job.model.with_system([&]<class Scalar>(const billiard::Billiard<Scalar>& system) {
    const billiard::Table<Scalar> walls = system.table();
    const auto bend = static_cast<Scalar>(job.model.settings.omega);
    // One ray down a corridor must not outweigh its box, in which flights last 1/√box on average.
    const auto longest = static_cast<Scalar>(job.free_path() * (10 + 1 / std::sqrt(grid.side)));
#pragma omp parallel for if (grid.size() > 10'000) num_threads(engine::threads_of(job.options))
    for (std::size_t column = 0; column < grid.columns; ++column) {
      const auto arc_length =
          static_cast<Scalar>(middle_within(grid.length, grid.side, column) / job.length_unit());
      for (std::size_t row = 0; row < grid.rows; ++row) {
        const auto sine = static_cast<Scalar>(middle_within(2, grid.side, row) - 1);
        const billiard::Ray<Scalar> ray = billiard::depart(walls, arc_length, sine).ray;
        const Scalar flight =
            walls.layout().bends
                ? billiard::free_flight(walls, billiard::path_of<billiard::BentRay>(ray, bend),
                                        longest)
                      .length
                : billiard::free_flight(walls, ray, longest).length;
        flights_[row * grid.columns + column] = static_cast<float>(flight);
      }
    }
  });
  for (std::size_t box = 0; box < grid.size(); ++box) total_ += weight(box);
}

double FlowWeights::weight(std::size_t box) const {
  return flights_[box] * share_within(grid_.length, grid_.side, box % grid_.columns) *
         share_within(2, grid_.side, box / grid_.columns);
}

Portions FlowWeights::portions(std::span<const u32> bits) const {
  Portions sums;
  for_each_set_bit(bits, [&](std::size_t box) {
    sums.boundary_map += 1;
    sums.phase_space += weight(box);
  });
  return {sums.boundary_map / static_cast<double>(grid_.size()), sums.phase_space / total_};
}

Portions FlowWeights::coverage(const Marks& fine, std::size_t factor) const {
  const BoxGrid& cells = fine.grid;
  const int shift = std::countr_zero(factor);
  Portions covered;
  for (std::size_t row = 0; row < cells.rows; ++row) {
    const double height = share_within(2, cells.side, row);
    const float* flights = &flights_[(row >> shift) * grid_.columns];
    for (std::size_t column = 0; column < cells.columns; ++column) {
      if (fine.visited[row * cells.columns + column] == 0) continue;
      const double area = column + 1 < cells.columns
                              ? height
                              : height * share_within(cells.length, cells.side, column);
      covered.boundary_map += area;
      covered.phase_space += area * flights[column >> shift];
    }
  }
  return {covered.boundary_map * cells.side * cells.side / (2 * cells.length),
          covered.phase_space / (total_ * static_cast<double>(factor * factor))};
}

}  // namespace carom::analysis
