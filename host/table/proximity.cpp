#include "host/table/proximity.hpp"

#include <algorithm>
#include <numeric>

namespace carom::table {

BoxIndex::BoxIndex(const std::vector<Box>& boxes) {
  std::vector<Node> leaves(boxes.size());
  for (u32 i = 0; i < boxes.size(); ++i) leaves[i] = {Rough::around(boxes[i]), 0, i};
  nodes_.reserve(2 * boxes.size());
  if (!leaves.empty()) build(leaves.data(), leaves.data() + leaves.size());
}

void BoxIndex::build(Node* first, Node* last) {
  const std::size_t self = nodes_.size();
  nodes_.push_back(*first);
  if (last - first > 1) {
    Rough& all = nodes_[self].box;
    std::for_each(first, last, [&](const Node& leaf) {
      all = {{min(all.low.x, leaf.box.low.x), min(all.low.y, leaf.box.low.y)},
             {max(all.high.x, leaf.box.high.x), max(all.high.y, leaf.box.high.y)}};
    });
    const auto axis =
        all.high.x - all.low.x > all.high.y - all.low.y ? &Vec2<double>::x : &Vec2<double>::y;
    Node* middle = first + (last - first) / 2;
    std::ranges::nth_element(first, middle, last, {}, [&](const Node& leaf) {
      return leaf.box.low.*axis + leaf.box.high.*axis;
    });
    build(first, middle);
    build(middle, last);
  }
  nodes_[self].skip = static_cast<u32>(nodes_.size());
}

std::vector<std::size_t> weld(const std::vector<Point>& points, Exact reach) {
  std::vector<std::size_t> first(points.size());
  std::ranges::iota(first, 0);
  const auto root = [&](std::size_t i) {
    while (first[i] != i) i = first[i] = first[first[i]];
    return i;
  };

  // Sorted along a slant that no row of points follows.
  const Point slant = unit_at(0.5L);
  std::vector<std::pair<double, std::size_t>> order(points.size());
  for (std::size_t i = 0; i < points.size(); ++i)
    order[i] = {static_cast<double>(dot(slant, points[i])), i};
  std::ranges::sort(order);
  for (auto a = order.begin(); a != order.end(); ++a) {
    for (auto b = a + 1; b != order.end() && b->first - a->first <= 2 * reach; ++b) {
      if (distance(points[a->second], points[b->second]) > reach) continue;
      const std::size_t i = root(a->second);
      const std::size_t j = root(b->second);
      first[max(i, j)] = min(i, j);
    }
  }
  for (std::size_t i = 0; i < first.size(); ++i) first[i] = root(i);
  return first;
}

}  // namespace carom::table
