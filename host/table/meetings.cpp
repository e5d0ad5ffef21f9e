#include "host/table/meetings.hpp"

#include <algorithm>

namespace carom::table {
namespace {

/// The ends of a chord of half length √`half_squared`, or its middle where the curves only touch.
std::vector<Meeting> chord_ends(const Point& middle, const Point& along, Exact half_squared,
                                Exact overlap, Exact touch) {
  if (overlap < -touch) return {};
  if (overlap <= touch) return {{middle, false}};
  const Point half = sqrt(max(half_squared, 0.0L)) * along;
  return {{middle - half, true}, {middle + half, true}};
}

std::vector<Meeting> line_and_line(const Curve& a, const Curve& b) {
  const Exact skew = cross(a.to - a.from, b.to - b.from);
  if (skew == 0) return {};
  return {{a.at(cross(b.from - a.from, b.to - b.from) / skew), true}};
}

std::vector<Meeting> line_and_circle(const Curve& line, const Curve& circle, Exact touch) {
  const Point along = line.tangent_at(0);
  const Point foot = fma(dot(circle.center - line.from, along), along, line.from);
  const Exact miss = distance(foot, circle.center);
  const Exact overlap = circle.radius - miss;
  return chord_ends(foot, along, overlap * (circle.radius + miss), overlap, touch);
}

std::vector<Meeting> circle_and_circle(const Curve& a, const Curve& b, Exact touch) {
  const Exact apart = distance(a.center, b.center);
  if (apart <= touch) return {};
  const Point axis = (b.center - a.center) / apart;
  const Exact overlap = min(a.radius + b.radius - apart, apart - abs(a.radius - b.radius));
  const Exact level = clamp((apart + (a.radius - b.radius) * (a.radius + b.radius) / apart) / 2,
                            -a.radius, a.radius);
  return chord_ends(fma(level, axis, a.center), left_of(axis),
                    (a.radius - level) * (a.radius + level), overlap, touch);
}

/// Where the whole lines or circles meet.
std::vector<Meeting> carrier_meetings(const Curve& a, const Curve& b, Exact touch) {
  if (a.is_straight()) return b.is_straight() ? line_and_line(a, b) : line_and_circle(a, b, touch);
  return b.is_straight() ? line_and_circle(b, a, touch) : circle_and_circle(a, b, touch);
}

/// How one curve lies to another at a place along it.
struct Offset {
  Exact place;
  Exact height;  ///< On the other's left.
  bool rises;
  bool is_turn = false;  ///< Whether the height is least or greatest here.
};

/// For a spline, which turns so little that a few probes find each turn of its height.
std::vector<Meeting> probed_meetings(const Curve& spline, const Curve& other, Exact touch) {
  constexpr int kPlacesTried = 12;
  const auto offset_at = [&](Exact place) {
    const Point point = spline.at(place);
    const Exact foot = other.nearest_place(point);
    const Point normal = other.normal_at(foot);
    return Offset{place, dot(point - other.at(foot), normal),
                  dot(spline.tangent_at(place), normal) > 0};
  };
  const auto is_apart = [&](const Offset& offset) { return abs(offset.height) > touch; };

  std::vector<Offset> stops{offset_at(0)};
  for (int i = 1; i <= kPlacesTried; ++i) {
    const Offset last = stops.back();
    const Offset next = offset_at(static_cast<Exact>(i) / kPlacesTried);
    // Along a shared stretch, the height is only noise.
    if (last.rises != next.rises && (is_apart(last) || is_apart(next))) {
      stops.push_back(offset_at(bisect(last.place, next.place, 0x1p-36L, [&](Exact place) {
        return offset_at(place).rises == next.rises;
      })));
      stops.back().is_turn = true;
    }
    stops.push_back(next);
  }

  std::vector<Meeting> found;
  const Offset* apart = nullptr;
  const Offset* touching = nullptr;
  for (const Offset& stop : stops) {
    if (!is_apart(stop)) {
      if (stop.is_turn) touching = &stop;
      continue;
    }
    if (apart != nullptr && (apart->height > 0) != (stop.height > 0)) {
      const Exact place = bisect(apart->place, stop.place, 0x1p-62L, [&](Exact at) {
        return (offset_at(at).height > 0) == (stop.height > 0);
      });
      found.push_back({spline.at(place), true});
    } else if (apart != nullptr && touching != nullptr) {
      found.push_back({spline.at(touching->place), false});
    }
    apart = &stop;
    touching = nullptr;
  }
  return found;
}

/// Whether two splines go on from a common end in about one direction, and so meet nowhere else.
bool continues(const Curve& a, const Curve& b) {
  return b.spline && ((a.to == b.from && dot(a.tangent_at(1), b.tangent_at(0)) > 0.5L) ||
                      (b.to == a.from && dot(b.tangent_at(1), a.tangent_at(0)) > 0.5L));
}

}  // namespace

std::vector<Meeting> meetings(const Curve& a, const Curve& b, const MeetingReach& reach) {
  const auto lies_on_both = [&](const Point& point) {
    return distance(a.nearest(point), point) <= reach.end &&
           distance(b.nearest(point), point) <= reach.end;
  };
  std::vector<Meeting> found;
  if (b.spline && !a.spline) return meetings(b, a, reach);
  std::vector<Meeting> others;
  if (!a.spline) {
    others = carrier_meetings(a, b, reach.touch);
  } else if (!continues(a, b)) {
    others = probed_meetings(a, b, reach.touch);
  }

  for (const Point& end : {a.from, a.to, b.from, b.to}) {
    const auto away = [&](const Meeting& meeting) { return distance(meeting.point, end); };
    const auto is_known = [&](const Meeting& meeting) { return away(meeting) <= reach.end; };
    if (!lies_on_both(end) || std::ranges::any_of(found, is_known)) continue;
    found.push_back({end, false});
    // The end stands for the nearest meeting of the carriers, which is ill-conditioned at a
    // shallow angle. A spline's meetings leave out its ends.
    if (a.spline) {
      std::erase_if(others, is_known);
    } else if (!others.empty()) {
      others.erase(std::ranges::min_element(others, {}, away));
    }
  }
  for (const Meeting& meeting : others) {
    if (lies_on_both(meeting.point)) found.push_back(meeting);
  }
  return found;
}

}  // namespace carom::table
