#pragma once

#include <vector>

#include "host/table/exact.hpp"

namespace carom::table {

/// A tree of boxes, which finds those near a place.
class BoxIndex {
 public:
  BoxIndex() = default;
  explicit BoxIndex(const std::vector<Box>& boxes);

  /// Calls `visit` with the index of each box that meets this one, and of some that nearly do.
  template <class Visit>
  void for_each_near(const Box& box, Visit visit) const {
    const Rough rough = Rough::around(box);
    for (std::size_t i = 0; i < nodes_.size();) {
      const Node& node = nodes_[i];
      const bool meets = node.box.meets(rough);
      if (meets && node.skip == i + 1) visit(std::size_t{node.item});
      i = meets ? i + 1 : node.skip;
    }
  }

  /// Calls `visit(i, j)`, with i < j, for every two boxes within `margin` of each other.
  template <class Visit>
  static void for_each_near_pair(const std::vector<Box>& boxes, Exact margin, Visit visit) {
    const BoxIndex index(boxes);
    // In the tree's order, successive searches stay in the cache.
    for (std::size_t k = 0; k < index.nodes_.size(); ++k) {
      if (index.nodes_[k].skip != k + 1) continue;
      const std::size_t i = index.nodes_[k].item;
      index.for_each_near(boxes[i].widened(margin), [&](std::size_t j) {
        if (i < j && boxes[i].is_near(boxes[j], margin)) visit(i, j);
      });
    }
  }

 private:
  struct Rough {
    Vec2<double> low, high;

    static Rough around(const Box& box) {
      return {convert<double>(box.low), convert<double>(box.high)};
    }
    bool meets(const Rough& other) const {
      return max(max(low.x - other.high.x, other.low.x - high.x),
                 max(low.y - other.high.y, other.low.y - high.y)) <= 0;
    }
  };

  /// In depth-first order.
  struct Node {
    Rough box;
    u32 skip;  ///< The node after all that it holds.
    u32 item;  ///< Of a leaf.
  };

  void build(Node* first, Node* last);

  std::vector<Node> nodes_;
};

/// For each point, the first of the points that steps of at most `reach` lead to from it.
std::vector<std::size_t> weld(const std::vector<Point>& points, Exact reach);

}  // namespace carom::table
