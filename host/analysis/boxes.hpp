#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>

#include "host/engine/job.hpp"

// Box counting on the boundary map.

namespace carom::analysis {

inline constexpr double kDefaultBox = 0.01;
/// A portion is given in boxes of so many sizes, each twice the last.
inline constexpr int kRungsOfALadder = 5;

/// The share of box `index` that lies within `extent`.
inline double share_within(double extent, double side, std::size_t index) {
  return std::clamp(extent / side - static_cast<double>(index), 0.0, 1.0);
}

template <class Visit>
void for_each_set_bit(std::span<const u32> words, Visit visit) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    for (u32 word = words[i]; word != 0; word &= word - 1) {
      visit(32 * i + static_cast<std::size_t>(std::countr_zero(word)));
    }
  }
}

/// Square boxes over arc length (columns) and sin φ (rows). The last column and row may overhang.
struct BoxGrid {
  double side;    ///< In the scene's units.
  double length;  ///< Of the boundary.
  std::size_t columns, rows;

  static BoxGrid over(double length, double side);
  BoxGrid scaled(double factor) const { return over(length, side * factor); }
  std::size_t size() const { return columns * rows; }
  std::size_t bitmap_words() const { return (size() + 31) / 32; }
};

/// The same visits in boxes `factor` times as wide, a power of two. Both are bitmaps, row by row.
std::vector<u32> coarsen(const BoxGrid& grid, std::span<const u32> bits, std::size_t factor);

/// Which boxes an orbit has visited, a byte for each.
struct Marks {
  BoxGrid grid;
  std::vector<std::uint8_t> visited;

  static Marks unpack(const BoxGrid& grid, std::span<const u32> bits);
  /// With every box that touches a visited one, at a side or a corner, visited too.
  Marks dilated() const;
};

struct Portions {
  double boundary_map = 0;
  double phase_space = 0;
};

/// The volume of the flow's phase space above each box: its area, times the time of the flight
/// from its centre.
class FlowWeights {
 public:
  FlowWeights(const engine::Job& job, const BoxGrid& grid);

  /// The share of the boxes that are marked in a bitmap, and their share of the flow.
  Portions portions(std::span<const u32> bits) const;
  /// The shares of area and of flow that marks cover, on a grid `factor` times as fine.
  Portions coverage(const Marks& fine, std::size_t factor) const;

 private:
  BoxGrid grid_;
  std::vector<float> flights_;
  double total_ = 0;

  double weight(std::size_t box) const;
};

}  // namespace carom::analysis
