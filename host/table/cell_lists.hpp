#pragma once

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "carom/billiard/grid.hpp"
#include "host/table/exact.hpp"

namespace carom::table {

inline constexpr Exact kCellsPerFace = 0.6L;

/// The memory behind a billiard::Grid.
template <class Scalar>
class CellLists {
 public:
  CellLists() = default;

  /// About `cells` cells over `region`, or fewer if these boxes would fill too many.
  CellLists(const Box& region, Exact cells, const std::vector<Box>& boxes) {
    const Exact most_entries = 16 * static_cast<Exact>(boxes.size()) + 1e6L;
    for (Exact side = max(sqrt(region.area() / cells), region.size() / cells);; side *= 2) {
      const Point counts = (region.high - region.low) / side;
      const auto rounded = static_cast<Scalar>(side);
      grid_ = {{convert<Scalar>(region.low), rounded, 1 / rounded},
               static_cast<int>(counts.x) + 1,
               static_cast<int>(counts.y) + 1};
      Exact entries = 0;
      for (const Box& box : boxes) {
        const Block block = block_of(box);
        entries += Exact(block.right - block.left + 1) * (block.top - block.bottom + 1);
      }
      if (entries <= most_entries) break;
    }
    latest_.assign(static_cast<std::size_t>(grid_.columns) * grid_.rows, ~u32{0});
  }

  struct Block {
    int left, right, bottom, top;
  };

  /// Far more than rounding can move a path, or a cell's side.
  Exact margin() const { return grid_.frame.side / 128 + 64 * billiard::kSkin<Scalar>; }

  /// The cells within the margin of a box.
  Block block_of(const Box& box) const {
    const Vec2<Scalar> low = convert<Scalar>(box.widened(margin()).low);
    const Vec2<Scalar> high = convert<Scalar>(box.widened(margin()).high);
    return {grid_.column_of(low.x), grid_.column_of(high.x), grid_.row_of(low.y),
            grid_.row_of(high.y)};
  }

  Point middle_of(int column, int row) const {
    return fma(Exact{grid_.frame.side}, Point{column + 0.5L, row + 0.5L},
               convert<Exact>(grid_.frame.low));
  }

  /// An entry that a cell was given last is not repeated.
  void add(int column, int row, u32 entry) {
    const auto cell = static_cast<u32>(row * grid_.columns + column);
    if (std::exchange(latest_[cell], entry) != entry) pending_.push_back({cell, entry});
  }

  /// Puts what was added into the lists.
  void finish() {
    const auto cells = static_cast<std::size_t>(grid_.columns) * grid_.rows;
    lists_.assign(cells + 1 + pending_.size(), 0);
    for (const auto& [cell, entry] : pending_) ++lists_[cell];
    lists_[0] += static_cast<u32>(cells + 1);
    std::inclusive_scan(lists_.data(), lists_.data() + cells + 1, lists_.data());
    std::for_each(pending_.rbegin(), pending_.rend(),
                  [&](const Pending& p) { lists_[--lists_[p.cell]] = p.entry; });
    pending_ = {};
    latest_ = {};
  }

  billiard::Grid<Scalar> view() const {
    return {grid_.frame, grid_.columns, grid_.rows, lists_.data()};
  }
  const std::vector<u32>& lists() const { return lists_; }

 private:
  struct Pending {
    u32 cell, entry;
  };

  billiard::Grid<Scalar> grid_{};
  std::vector<Pending> pending_;
  std::vector<u32> latest_, lists_;
};

}  // namespace carom::table
