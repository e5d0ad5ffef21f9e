#include "host/analysis/gates.hpp"

#include <fmt/format.h>

namespace carom::analysis {
namespace {

using observe::Gate;
using table::Box;
using table::Exact;
using table::Point;

/// Gates move by so many skins, so that rounding cannot decide on which side of one a leg ends:
/// users put them on walls, and on the sides of cells.
constexpr Exact kClearance = 8;
constexpr Exact kMostImages = 256;
/// In table units, as the shortest is in skins.
constexpr Exact kFarthest = 1e6, kShortest = 1024;

Point to_table(const engine::Job& job, const std::array<double, 2>& point) {
  return job.geometry.frame.to_table(Point{point[0], point[1]});
}

Gate segment(const Point& from, const Point& to) {
  return {convert<double>(from), convert<double>(normalized(to - from)),
          static_cast<double>(table::distance(from, to)), 0};
}

observe::Gates place(engine::Job& job, const std::vector<Gate>& gates, const Box& box,
                     const Location& where,
                     const std::function<bool(const Point& offset)>& meets_its_image) {
  const table::Geometry& geometry = job.geometry;
  if (box.size() < kShortest * geometry.skin)
    throw InputError(where, "it is too small, beside the table, " + table::remedy(geometry.skin));
  if (box.size() > kFarthest || length(box.middle()) > kFarthest)
    throw InputError(where, "it reaches over 1e6 sizes from the table");

  // A step of a flow may go a stride beyond the cell, and a flow beyond its bounds.
  const std::optional<flow::Dynamics>& dynamics = job.model.dynamics;
  std::vector<Gate> images = gates;
  if (const auto& cell = geometry.cell) {
    if (cell->range_of(box).widened(0.5L).area() > kMostImages)
      throw InputError(
          where, fmt::format("it spans over {} cells of the lattice, in each of which it repeats",
                             kMostImages));
    cell->for_each_step(box, box, [&](const Point& step) {
      if (step != Point{} && meets_its_image(cell->offset(step)))
        throw InputError(where, "it meets its own image in another cell of the lattice");
    });
    images.clear();
    cell->for_each_step(
        box,
        geometry.bounds.widened(kClearance * geometry.skin + (dynamics ? dynamics->stride : 0)),
        [&](const Point& step) {
          for (Gate gate : gates) {
            gate.point = convert<double>(table::exact(gate.point) + cell->offset(step));
            images.push_back(gate);
          }
        });
  } else if (!dynamics && !geometry.is_open() &&
             !box.is_near(geometry.bounds, 2 * kClearance * geometry.skin)) {
    throw InputError(where, "it lies outside the table");
  }
  return {job.model.place_numbers(images), static_cast<u32>(images.size())};
}

}  // namespace

observe::Gates place_gates(engine::Job& job, const SectionLine& line) {
  const Point from = to_table(job, line.from);
  const Point to = to_table(job, line.to);
  const Point shift = kClearance * job.geometry.skin * left_of(normalized(to - from));
  return place(job, {segment(from + shift, to + shift)},
               Box::around(from + shift).with(Box::around(to + shift)), {"--section"},
               [&](const Point& offset) {
                 const Point seen = seen_along(normalized(to - from), offset);
                 const Exact slack = job.geometry.frame.join_distance();
                 return abs(seen.y) < slack && abs(seen.x) < table::distance(from, to) - slack;
               });
}

observe::Gates place_gates(engine::Job& job, const DiskRegion& disk) {
  if (!(disk.radius > 0)) throw InputError({"--region"}, "the radius must be above 0");
  const Point center = to_table(job, disk.center);
  const Exact radius = disk.radius / job.geometry.frame.unit + kClearance * job.geometry.skin;
  return place(job, {{.point = convert<double>(center), .radius = static_cast<double>(radius)}},
               Box::around(center).widened(radius), {"--region"}, [&](const Point& offset) {
                 return length(offset) < 2 * radius - 4 * kClearance * job.geometry.skin;
               });
}

observe::Gates place_gates(engine::Job& job, const BoxRegion& box) {
  const bool rises = box.low[0] < box.high[0] && box.low[1] < box.high[1];
  if (!rises)
    throw InputError({"--region"}, "a box goes from its lower left corner to its upper right");
  const Box outline =
      Box{to_table(job, box.low), to_table(job, box.high)}.widened(kClearance * job.geometry.skin);
  const auto& [a, c] = outline;
  const Point b{c.x, a.y};
  const Point d{a.x, c.y};
  return place(job, {segment(a, b), segment(b, c), segment(c, d), segment(d, a)}, outline,
               {"--region"}, [](const Point& /*offset*/) { return true; });
}

}  // namespace carom::analysis
