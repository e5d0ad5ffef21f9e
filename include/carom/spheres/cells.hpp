#pragma once

#include "carom/spheres/world.hpp"

// Each cell has a list of the balls whose centres it holds. Balls that touch are in cells that
// touch.

namespace carom::spheres {

template <class W>
CAROM_FN void store_track(const W& world, int ball,
                          const Track<typename W::Scalar, W::kDim>& track) {
  constexpr int kLanes = Lanes<typename W::Team::template Pack<typename W::Scalar>>::kCount;
  world.tracks[ball] = track;
  if (kLanes == 1 || !world.has_no_cells()) return;
  const int first = ball / kLanes * kLanes * W::kTrackFields + ball % kLanes;
  CAROM_UNROLL
  for (int i = 0; i < W::kTrackFields; ++i)
    world.packed_tracks[first + i * kLanes] =
        reinterpret_cast<const typename W::Scalar*>(&track)[i];
}

template <class W>
CAROM_FN void clear_track(const W& world, int ball) {
  store_track(world, ball, {.position = {{static_cast<typename W::Scalar>(not_a_number())}}});
}

/// Lays out empty cells that are at least so wide, and takes all balls off their tracks.
template <class W>
CAROM_FN void clear_cells(const W& world, typename W::Scalar width) {
  using Scalar = typename W::Scalar;
  const Placement& region = world.settings.placement;
  auto& cells = world.status->cells;
  for (int k = 0; k < W::kDim; ++k) {
    const auto extent = static_cast<Scalar>(region.high[k] - region.low[k]);
    cells.count[k] = row_at(clamp(extent / width, Scalar(1), Scalar(world.structure.cells[k])));
    cells.low[k] = static_cast<Scalar>(region.low[k]);
    cells.side[k] = extent / Scalar(cells.count[k]);
    cells.per_length[k] = 1 / cells.side[k];
  }
  for (int cell = 0; cell < world.cell_count(); ++cell) world.first_in_cell[cell] = -1;
  for (int image = 0; image < (world.is_periodic() ? kAround<W::kDim> : 1); ++image) {
    for (int k = 0, rest = image; k < W::kDim; ++k, rest /= 3)
      world.periods[image].shift[k] = Scalar((rest + 1) % 3 - 1) * world.side(k);
  }
  for (int i = 0; i < world.structure.balls + kMostLanes; ++i) clear_track(world, i);
}

template <class W>
CAROM_FN Vec<int, W::kDim> cell_at(const W& world, const typename W::Point& point) {
  using Scalar = typename W::Scalar;
  const auto& cells = world.status->cells;
  return Vec<int, W::kDim>::of([&](int k) CAROM_LAMBDA {
    return row_at(clamp((point[k] - cells.low[k]) * cells.per_length[k], Scalar(0),
                        Scalar(cells.count[k] - 1)));
  });
}

template <class W>
CAROM_FN int& first_in(const W& world, const Vec<int, W::kDim>& cell) {
  int index = 0;
  CAROM_UNROLL
  for (int k = W::kDim - 1; k >= 0; --k) index = index * world.status->cells.count[k] + cell[k];
  return world.first_in_cell[index];
}

template <class W>
CAROM_FN void enter_cell(const W& world, int ball, const Vec<int, W::kDim>& cell) {
  int& first = first_in(world, cell);
  world.plans[ball].cell = cell;
  world.next_in_cell[ball] = first;
  first = ball;
}

template <class W>
CAROM_FN void leave_cell(const W& world, int ball) {
  if (world.has_no_cells()) return;
  int* link = &first_in(world, world.plans[ball].cell);
  while (*link != ball) link = &world.next_in_cell[*link];
  *link = world.next_in_cell[ball];
}

/// Takes a ball into the next cell along an axis, and round a periodic box.
template <class W>
CAROM_FN void cross_cell(const W& world, int ball, int axis) {
  auto& track = world.tracks[ball];
  const int step = track.velocity[axis] > 0 ? 1 : -1;
  const int count = world.status->cells.count[axis];
  Vec<int, W::kDim> cell = world.plans[ball].cell + Vec<int, W::kDim>::along(axis, step);
  if (cell[axis] < 0 || cell[axis] == count) {
    cell[axis] -= step * count;
    track.position[axis] -= static_cast<typename W::Scalar>(step) * world.side(axis);
  }
  leave_cell(world, ball);
  enter_cell(world, ball, cell);
}

}  // namespace carom::spheres
