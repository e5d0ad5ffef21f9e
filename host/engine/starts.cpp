#include "host/engine/starts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "host/engine/overloaded.hpp"
#include "host/engine/world_job.hpp"
#include "host/io/columns.hpp"
#include "host/io/suggest.hpp"
#include "host/scene/tree.hpp"
#include "host/table/atlas.hpp"

namespace carom::engine {
namespace {

using billiard::StartKind;
using table::Exact;

/// Sums of squared times keep their digits over this range.
constexpr double kWidestSpeedRatio = 1e9;
/// In table units. A start in an open table flies in from there, a few units at a time.
constexpr Exact kFarthestStart = 1e6;
/// Cells are counted in doubles.
constexpr Exact kFarthestCell = 1e15;

/// A start in table units, or why it cannot be one.
template <class Scalar>
std::variant<billiard::GivenStart, const char*> place(const table::Geometry& geometry,
                                                      const table::Atlas& atlas,
                                                      const billiard::Table<Scalar>& walls,
                                                      std::span<const double, 4> start) {
  if (!std::ranges::all_of(start, [](double x) { return std::isfinite(x); }))
    return "is not finite";
  const table::Point velocity{start[2], start[3]};
  const Exact speed = length(velocity);
  if (speed == 0) return "has no velocity";
  if (speed < 1e-100L || speed > 1e100L) return "has a speed outside 1e-100 to 1e100";

  billiard::Ray<Exact> ray{geometry.frame.to_table(table::Point{start[0], start[1]}),
                           velocity / speed};
  const table::Point cell = geometry.fold(ray.origin);
  if (length(cell) > kFarthestCell) return "lies over 1e15 cells away";
  if (geometry.is_open() && length(ray.origin) > kFarthestStart)
    return "lies too far from the table";
  if (!walls.contains(convert<Scalar>(ray.origin))) {
    // A start typed on a wall is seldom exactly on it.
    const table::Face* wall =
        atlas.nearest(ray, max(geometry.frame.join_distance(), 8 * geometry.skin));
    if (wall == nullptr)
      return geometry.cell || geometry.is_open() ? "lies inside an obstacle"
                                                 : "lies outside the table";
    const table::Point on_wall = wall->curve.nearest(ray.origin);
    if (table::distance(on_wall, ray.origin) > geometry.skin / 8) ray.origin = on_wall;
  }
  return billiard::GivenStart{billiard::convert_ray<double>(billiard::convert_ray<Scalar>(ray)),
                              static_cast<double>(speed), convert<double>(cell)};
}

void set_given(Job& job, const GivenStarts& given) {
  const std::span<const double> numbers = given.numbers;
  std::vector<billiard::GivenStart>& starts = job.model.starts;
  starts.resize(numbers.size() / 4);
  const table::Atlas atlas(job.geometry);
  job.model.with_system([&](const auto& system) {
    const auto placed = [&](std::size_t i) {
      return place(job.geometry, atlas, system.table(), numbers.subspan(4 * i).template first<4>());
    };
    std::size_t first_bad = starts.size();
#pragma omp parallel for reduction(min : first_bad) if (starts.size() > 10'000)
    for (std::size_t i = 0; i < starts.size(); ++i) {
      if (i > first_bad) continue;
      const auto start = placed(i);
      if (start.index() == 0) {
        starts[i] = std::get<0>(start);
      } else {
        first_bad = i;
      }
    }
    if (first_bad != starts.size()) given.refuse(first_bad, std::get<1>(placed(first_bad)));
  });

  const auto [slowest, fastest] =
      std::ranges::minmax_element(starts, {}, &billiard::GivenStart::speed);
  job.slowest_speed = slowest->speed;
  job.fastest_speed = fastest->speed;
  if (job.fastest_speed > kWidestSpeedRatio * job.slowest_speed) {
    throw InputError(given.where(static_cast<std::size_t>(slowest - starts.begin())),
                     "this start is over 1e9 times slower than the fastest; run them apart");
  }
  for (billiard::GivenStart& start : starts) start.speed /= job.slowest_speed;
}

GivenStarts listed(Job& job, GivenStarts given) {
  const u64 rows = given.numbers.size() / 4;
  job.members = job.options.members.value_or(rows);
  if (rows == 0 || job.members > rows) {
    throw InputError(
        fmt::format("{} members were asked for, but {} starts were given", job.members, rows));
  }
  job.model.structure.starts = StartKind::kListed;
  given.numbers = given.numbers.first(4 * job.members);
  return given;
}

GivenStarts from_file(Job& job, const std::filesystem::path& path) {
  if (!std::filesystem::exists(path) && !path.has_extension() && !path.has_parent_path()) {
    throw InputError({"--starts"},
                     fmt::format("'{}' is no file and no kind of start{}", path.string(),
                                 io::did_you_mean(path.string(), {"uniform", "boundary", "door",
                                                                  "grid:WxH", "point:x,y"})));
  }
  const auto rows = std::make_shared<io::Rows>(io::read_columns(path, {"x", "y", "vx", "vy"}));
  return listed(job, {rows->values, [rows](std::size_t row) { return rows->where(row); }, rows});
}

GivenStarts from_array(Job& job, const ArrayStarts& array) {
  if (array.columns != 4)
    throw InputError({"starts"},
                     fmt::format("has {} columns, but needs x, y, vx and vy", array.columns));
  return listed(job, {array.numbers,
                      [](std::size_t row) { return Location{fmt::format("starts[{}]", row)}; }});
}

void set_grid(Job& job, const GridSize& size) {
  const u64 cells = u64{size.width} * size.height;
  job.members = job.options.members.value_or(cells);
  if (job.members != cells) {
    throw InputError(fmt::format("{} members were asked for, but the grid of starts has {}",
                                 job.members, cells));
  }
  job.model.structure.starts = StartKind::kGrid;
  job.model.settings.starts.grid = {static_cast<double>(size.width),
                                    static_cast<double>(size.height)};
}

void set_doors(Job& job, const std::optional<std::string>& name) {
  const std::vector<std::string>& names = job.scene.doors;
  if (name && !names.empty() && !std::ranges::contains(names, *name))
    throw InputError({"--starts"}, io::unknown("door", *name, names));
  std::vector<const table::Face*> faces;
  Exact total = 0;
  for (const table::Face& face : job.geometry.faces) {
    if (face.door == 0 || !face.owns_its_arc()) continue;
    if (name && names[face.door - 1] != *name) continue;
    faces.push_back(&face);
    total += face.curve.length();
  }
  if (faces.empty()) throw InputError({"--starts"}, "the table has no such door to start from");

  std::vector<double> ends;
  std::vector<billiard::DoorFace> records;
  Exact before = 0;
  for (const table::Face* face : faces) {
    records.push_back({static_cast<double>(min(face->arc_at_from, face->arc_at_to()) - before),
                       static_cast<double>(total), static_cast<double>(face->door)});
    before += face->curve.length();
    ends.push_back(static_cast<double>(before / total));
  }
  job.model.structure.starts = StartKind::kDoor;
  job.model.settings.starts.door_ends = job.model.place_ladder(ends);
  job.model.settings.starts.door_faces = job.model.place_numbers(records);
}

}  // namespace

bool is_drawn(const Starts& starts) {
  return std::holds_alternative<UniformStarts>(starts) ||
         std::holds_alternative<BoundaryStarts>(starts) ||
         std::holds_alternative<DoorStarts>(starts) || std::holds_alternative<PointStarts>(starts);
}

void GivenStarts::refuse(std::size_t index, const char* cause) const {
  throw InputError(where(index),
                   fmt::format("the start {} {}",
                               fmt::join(std::span(numbers).subspan(4 * index, 4), ","), cause));
}

GivenStarts choose_starts(Job& job) {
  job.model.settings.starts = {.seed = job.options.seed.value(),
                               .perimeter = static_cast<double>(job.geometry.drawn.perimeter)};
  job.set_drawn_region(job.geometry.cell.value_or(table::Cell::of(job.geometry.bounds)));
  job.members = job.options.members.value_or(kDefaultMembers);

  StartKind& kind = job.model.structure.starts;
  GivenStarts given;
  const auto give = [&given](const Start& start, const Location& where) {
    const auto kept = std::make_shared<Start>(start);
    given = {*kept, [where](std::size_t /*row*/) { return where; }, kept};
  };
  std::visit(Overloaded{
                 [&](const UniformStarts&) { kind = StartKind::kUniform; },
                 [&](const BoundaryStarts&) { kind = StartKind::kBoundary; },
                 [&](const GridStarts& grid) { set_grid(job, grid.size); },
                 [&](const DoorStarts& door) { set_doors(job, door.name); },
                 [&](const FileStarts& file) { given = from_file(job, file.path); },
                 [&](const ListedStarts& list) {
                   const auto rows = std::make_shared<std::vector<Start>>(list.rows);
                   given = from_array(
                       job, {{reinterpret_cast<const double*>(rows->data()), 4 * rows->size()}});
                   given.owner = rows;
                 },
                 [&](const ArrayStarts& array) { given = from_array(job, array); },
                 [&](const SingleStart& single) {
                   kind = StartKind::kSingle;
                   job.members = job.options.members.value_or(1);
                   give(single.start, single.where);
                 },
                 [&](const PointStarts& fan) {
                   kind = StartKind::kPoint;
                   give({fan.point[0], fan.point[1], job.scene.speed, 0}, fan.where);
                 },
             },
             job.options.starts.value());
  return given;
}

void set_starts(Job& job) {
  job.slowest_speed = job.fastest_speed = job.scene.speed;
  if (const GivenStarts given = choose_starts(job); !given.numbers.empty()) set_given(job, given);
}

std::string describe_starts(const Job& job) {
  if (job.model.tree && is_drawn(job.options.starts.value()))
    return job.scene.tree->has_many_winds() ? "at rest, in winds that are drawn" : "at rest";
  if (job.model.world && is_drawn(job.options.starts.value()))
    return job.scales->is_drawn ? "drawn as the scene says" : "as the scene lists them";
  return std::visit(
      Overloaded{
          [](const UniformStarts&) -> std::string { return "uniform"; },
          [](const BoundaryStarts&) -> std::string { return "boundary"; },
          [](const GridStarts& grid) {
            return fmt::format("grid:{}x{}", grid.size.width, grid.size.height);
          },
          [](const DoorStarts& door) { return door.name ? "door:" + *door.name : "door"; },
          [](const FileStarts& file) { return file.path.string(); },
          [](const PointStarts& fan) { return fmt::format("point:{}", fmt::join(fan.point, ",")); },
          [](const ListedStarts&) -> std::string { return "listed"; },
          [](const ArrayStarts&) -> std::string { return "listed"; },
          [&](const SingleStart& single) {
            return fmt::format("{}{}", fmt::join(single.start, ","),
                               job.members > 1 && !job.model.world ? " and its neighbours" : "");
          },
      },
      job.options.starts.value());
}

}  // namespace carom::engine
