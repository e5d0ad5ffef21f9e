#pragma once

#include "carom/spheres/cells.hpp"

// The search among a ball's neighbours, which is most of a world's work. A sieve takes them a pack
// at a time, and the few that pass it are visited one by one.

namespace carom::spheres {

/// A cell or a ball in the low bits, and above them which of the world's periods lies between.
constexpr int kImageShift = 16;
constexpr int kIndexMask = (1 << kImageShift) - 1;

/// Whether a ball with this track touches one of this radius.
template <class Real, int kDim, class Scalar>
CAROM_FN MaskOf<Real> is_within(const Track<Real, kDim>& track, const Vec<Real, kDim>& center,
                                Scalar time, Scalar radius) {
  const Vec<Real, kDim> offset = center - track.at(time);
  return dot(offset, offset) < (track.reach + radius) * (track.reach + radius);
}

/// Calls `visit` with the first ball of each cell around one. It is negative where there is none.
template <class W, class Team, class Visit>
CAROM_FN void for_each_cell_around(const W& world, Team /*team*/, const Vec<int, W::kDim>& cell,
                                   Visit visit) {
  constexpr int kNone = -(1 << 28);
  int shares[W::kDim][3];
  CAROM_UNROLL
  for (int k = 0, stride = 1, images = 1 << kImageShift; k < W::kDim; ++k, images *= 3) {
    const int count = world.status->cells.count[k];
    const int own = cell[k] * stride;
    const int last = (count - 1) * stride;
    shares[k][0] = own;
    shares[k][1] = select(own == last, world.is_periodic() ? images : kNone, own + stride);
    shares[k][2] = select(own == 0, world.is_periodic() ? last + 2 * images : kNone, own - stride);
    stride *= count;
  }
  const auto visit_cell = [&](int around) CAROM_LAMBDA {
    int place = 0;
    CAROM_UNROLL
    for (int k = 0, rest = around; k < W::kDim; ++k, rest /= 3) place += shares[k][rest % 3];
    visit(world.first_in_cell[place & kIndexMask] | (place & ~kIndexMask));
  };
  if constexpr (Plain<typename Team::template Pack<double>>) {
    CAROM_ROLLED
    for (int around = Team::rank(); around < kAround<W::kDim>; around += Team::size())
      visit_cell(around);
  } else {
    CAROM_UNROLL
    for (int row = 0; row < kAround<W::kDim>; row += 3) {
      CAROM_UNROLL
      for (int step = 0; step < 3; ++step) visit_cell(row + step);
    }
  }
}

template <class W>
CAROM_FN int next_beside(const W& world, int entry) {
  return world.next_in_cell[entry & kIndexMask] | (entry & ~kIndexMask);
}

/// Lists the balls in and around a cell, with no branch for each, and gives their number.
template <class W>
CAROM_FN int list_neighbours(const W& world, const Vec<int, W::kDim>& cell) {
  int* const list = world.neighbours;
  int count = 0;
  const auto add = [&](int entry) CAROM_LAMBDA {
    list[count] = entry;
    count += static_cast<int>(entry >= 0);
  };
  for_each_cell_around(world, world.solo, cell, add);
  for (int i = 0, end = count; i < end; end = count) {
    for (; i < end; ++i) add(next_beside(world, list[i]));
  }
  for (int i = 0; i < kMostLanes; ++i) list[count + i] = world.structure.balls;
  return count;
}

/// Visits those of so many entries that pass. `sieve_from(i)` sieves a pack of them.
template <class Real, class SieveFrom, class Visit>
CAROM_FN void sieve_in_packs(int count, SieveFrom sieve_from, Visit visit) {
  for (int first = 0; first < count; first += 64) {
    u64 passed = 0;
    for (int i = first; i < min(count, first + 64); i += Lanes<Real>::kCount)
      passed |= sieve_from(i).bits() << (i - first);
    for (; passed != 0; passed &= passed - 1) visit(first + __builtin_ctzll(passed));
  }
}

/// Calls `visit` with each ball in and around a cell that passes the sieve. Both are also given the
/// image of `point` that is beside the ball. The threads of a team share the balls between them.
template <class W, class Team, class Sieve, class Visit>
CAROM_FN void for_each_near(const W& world, Team team, const Vec<int, W::kDim>& cell,
                            const typename W::Point& point, Sieve sieve, Visit visit) {
  using Real = typename Team::template Pack<typename W::Scalar>;
  const auto take = [&](int entry) CAROM_LAMBDA {
    const auto image =
        world.is_periodic() ? point - world.periods[entry >> kImageShift].shift : point;
    if (!Plain<Real> || sieve(world.tracks[entry & kIndexMask], image))
      visit(entry & kIndexMask, image);
  };
  if constexpr (Plain<Real>) {
    if (world.has_no_cells()) {
      for (int j = Team::rank(); j < world.structure.balls; j += Team::size()) take(j);
      return;
    }
    for_each_cell_around(world, team, cell, [&](int entry) CAROM_LAMBDA {
      for (; entry >= 0; entry = next_beside(world, entry)) take(entry);
    });
  } else if (world.has_no_cells()) {
    const Vec<Real, W::kDim> points = convert<Real>(point);
    const auto sieve_from = [&](int i) CAROM_LAMBDA {
      return sieve(
          *reinterpret_cast<const Track<Real, W::kDim>*>(world.packed_tracks + i * W::kTrackFields),
          points);
    };
    sieve_in_packs<Real>(world.structure.balls, sieve_from, take);
  } else {
    const int* const list = world.neighbours;
    const auto sieve_from = [&](int i) CAROM_LAMBDA {
      const auto tracks =
          gather<Track<Real, W::kDim>, Real>([&](int lane) CAROM_LAMBDA -> const auto& {
            return world.tracks[list[i + lane] & kIndexMask];
          });
      const auto periods =
          gather<Period<Real, W::kDim>, Real>([&](int lane) CAROM_LAMBDA -> const auto& {
            return world.periods[list[i + lane] >> kImageShift];
          });
      return sieve(tracks, convert<Real>(point) - periods.shift);
    };
    sieve_in_packs<Real>(list_neighbours(world, cell), sieve_from,
                         [&](int i) CAROM_LAMBDA { take(list[i]); });
  }
}

}  // namespace carom::spheres
