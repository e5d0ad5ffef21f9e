#pragma once

#include "carom/spheres/world.hpp"

// Each cell has a list of the balls whose centres it holds. Balls that touch are in cells that
// touch.

namespace carom::spheres {

/// Whether every ball is every other's neighbour, so that no lists are kept.
template <class W>
CAROM_FN bool has_no_cells(const W& world) {
  return world.cell_count() == 1 && !world.is_periodic();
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
  for (int i = 0; i < world.structure.balls; ++i)
    world.tracks[i] = {.position = {{static_cast<Scalar>(not_a_number())}}};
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
  for (int k = 0; k < W::kDim; ++k) index = index * world.status->cells.count[k] + cell[k];
  return world.first_in_cell[index];
}

template <class W>
CAROM_FN void enter_cell(const W& world, int ball, const Vec<int, W::kDim>& cell) {
  if (has_no_cells(world)) return;
  int& first = first_in(world, cell);
  world.plans[ball].cell = cell;
  world.next_in_cell[ball] = first;
  first = ball;
}

template <class W>
CAROM_FN void leave_cell(const W& world, int ball) {
  if (has_no_cells(world)) return;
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

/// Calls `visit` with each ball in and around a cell, and with the image of `point` that is beside
/// it. The threads of a team share the balls between them.
template <class W, class Team, class Visit>
CAROM_FN void for_each_near(const W& world, Team /*team*/, const Vec<int, W::kDim>& cell,
                            const typename W::Point& point, Visit visit) {
  if (has_no_cells(world)) {
    for (int j = Team::rank(); j < world.structure.balls; j += Team::size()) visit(j, point);
    return;
  }
  // Along each axis: the three cells' share of an index, negative for none, and the image.
  constexpr int kDim = W::kDim;
  constexpr int kAround = kDim == 2 ? 9 : 27;
  constexpr int kNone = -(1 << 24);
  int offsets[kDim][3];
  typename W::Scalar images[kDim][3];
  int stride = 1;
  CAROM_UNROLL
  for (int k = kDim - 1; k >= 0; --k) {
    const int count = world.status->cells.count[k];
    CAROM_UNROLL
    for (int step = 0; step < 3; ++step) {
      const int place = cell[k] + step - 1;
      const int wraps = static_cast<int>(place == count) - static_cast<int>(place < 0);
      offsets[k][step] =
          wraps == 0 || world.is_periodic() ? (place - wraps * count) * stride : kNone;
      images[k][step] = point[k] - static_cast<typename W::Scalar>(wraps) * world.side(k);
    }
    stride *= count;
  }

  // All lists are walked abreast, and drop out as they end, which takes no branch for each.
  struct Cursor {
    int ball;
    unsigned char steps[4];
  } cursors[kAround + 1];
  int lists = 0;
  CAROM_UNROLL
  for (int around = Team::rank(); around < kAround; around += Team::size()) {
    Cursor cursor{};
    int index = 0;
    CAROM_UNROLL
    for (int k = 0, rest = around; k < kDim; ++k, rest /= 3) {
      cursor.steps[k] = static_cast<unsigned char>(rest % 3);
      index += offsets[k][rest % 3];
    }
    cursor.ball = world.first_in_cell[max(index, 0)];
    cursors[lists] = cursor;
    lists += static_cast<int>((cursor.ball | index) >= 0);
  }
  for (int kept = 0; lists != 0; lists = kept, kept = 0) {
    for (int i = 0; i < lists; ++i) {
      Cursor cursor = cursors[i];
      visit(cursor.ball,
            W::Point::of([&](int k) CAROM_LAMBDA { return images[k][cursor.steps[k]]; }));
      cursor.ball = world.next_in_cell[cursor.ball];
      cursors[kept] = cursor;
      kept += static_cast<int>(cursor.ball >= 0);
    }
  }
}

}  // namespace carom::spheres
