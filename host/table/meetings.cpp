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

}  // namespace

std::vector<Meeting> meetings(const Curve& a, const Curve& b, const MeetingReach& reach) {
  const auto lies_on_both = [&](const Point& point) {
    return distance(a.nearest(point), point) <= reach.end &&
           distance(b.nearest(point), point) <= reach.end;
  };
  std::vector<Meeting> found;
  std::vector<Meeting> others = carrier_meetings(a, b, reach.touch);
  for (const Point& end : {a.from, a.to, b.from, b.to}) {
    const auto away = [&](const Meeting& meeting) { return distance(meeting.point, end); };
    const auto is_known = [&](const Meeting& meeting) { return away(meeting) <= reach.end; };
    if (!lies_on_both(end) || std::ranges::any_of(found, is_known)) continue;
    found.push_back({end, false});
    // The end stands for the nearest meeting of the carriers, which is ill-conditioned at a
    // shallow angle.
    if (!others.empty()) others.erase(std::ranges::min_element(others, {}, away));
  }
  for (const Meeting& meeting : others) {
    if (lies_on_both(meeting.point)) found.push_back(meeting);
  }
  return found;
}

}  // namespace carom::table
