#include "host/table/proximity.hpp"

#include <algorithm>
#include <numeric>

namespace carom::table {

void for_each_near_pair(const std::vector<Box>& boxes, Exact margin,
                        const std::function<void(std::size_t, std::size_t)>& visit) {
  std::vector<std::size_t> order(boxes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return boxes[i].low.x; });
  for (auto first = order.begin(); first != order.end(); ++first) {
    const Box& box = boxes[*first];
    for (auto second = first + 1;
         second != order.end() && boxes[*second].low.x <= box.high.x + margin; ++second) {
      if (box.is_near(boxes[*second], margin)) visit(min(*first, *second), max(*first, *second));
    }
  }
}

std::vector<std::size_t> weld(const std::vector<Point>& points, Exact reach) {
  std::vector<std::size_t> first(points.size());
  std::iota(first.begin(), first.end(), 0);
  const auto root = [&](std::size_t i) {
    while (first[i] != i) i = first[i] = first[first[i]];
    return i;
  };

  std::vector<Box> boxes(points.size());
  std::ranges::transform(points, boxes.begin(), Box::around);
  for_each_near_pair(boxes, reach, [&](std::size_t i, std::size_t j) {
    if (distance(points[i], points[j]) > reach) return;
    const std::size_t a = root(i);
    const std::size_t b = root(j);
    first[max(a, b)] = min(a, b);
  });
  for (std::size_t i = 0; i < first.size(); ++i) first[i] = root(i);
  return first;
}

}  // namespace carom::table
