#include "host/table/seal.hpp"

#include <algorithm>
#include <cmath>
#include <list>

#include "host/table/loops.hpp"

namespace carom::table {
namespace {

constexpr Exact kSharp = kHalfTurn / 18;

bool is_thin(const Corner& corner) { return corner.pinched || corner.opening > kFullTurn - kSharp; }

/// A face that closes a loop, after `before`. It takes up no arc length.
Face bridge(const Face& before, const Point& to) {
  Face face = before;
  face.curve = {before.curve.to, to};
  face.arc_at_from = before.arc_at_to();
  face.arc_direction = 0;
  return face;
}

bool is_smooth(const Corner& corner) { return abs(corner.opening - kHalfTurn) < kSharp / 2; }

/// Where two faces meet once each has moved out by its shift.
Point mitre(const Corner& corner, Exact shift, const Curve& next, Exact next_shift) {
  const Curve& curve = corner.face.curve;
  const Point a = curve.normal_at(1);
  const Point b = next.normal_at(0);
  if (is_smooth(corner)) return fma(shift, normalized(a + b), curve.to);
  return curve.to + (next_shift * left_of(a) - shift * left_of(b)) / cross(a, b);
}

/// How far each face moves out. Faces that join smoothly move together, or they would not meet.
std::vector<Exact> shifts_of(const Loop& loop, Exact skin) {
  const std::size_t count = loop.size();
  std::vector<Exact> shifts(count);
  for (std::size_t i = 0; i < count; ++i) {
    if (loop[i].face.is_two_sided || is_thin(loop[i])) shifts[i] = 2 * skin;
    if (is_thin(loop[i])) shifts[(i + 1) % count] = 2 * skin;
  }
  const auto share = [&](std::size_t step) {
    const std::size_t i = step % count;
    const std::size_t next = (step + 1) % count;
    if (is_smooth(loop[i])) shifts[i] = shifts[next] = max(shifts[i], shifts[next]);
  };
  for (std::size_t step = 0; step < 2 * count; ++step) share(step);
  for (std::size_t step = 2 * count; step > 0; --step) share(step);
  return shifts;
}

/// Moves thin walls out and joins the faces again, but for wedges, whose cuts will join them.
Loop thicken(const Loop& loop, Exact skin) {
  const std::size_t count = loop.size();
  const std::vector<Exact> shifts = shifts_of(loop, skin);
  std::vector<Curve> moved(count);
  for (std::size_t i = 0; i < count; ++i) moved[i] = loop[i].face.curve.shifted_left(shifts[i]);

  std::vector<Curve> ends = moved;
  const auto is_bevelled = [&](std::size_t i) {
    return loop[i].opening > 1.5L * kHalfTurn && shifts[i] + shifts[(i + 1) % count] > 0;
  };
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t next = (i + 1) % count;
    if (loop[i].opening < kSharp || is_bevelled(i)) continue;
    ends[i].to = ends[next].from = mitre(loop[i], shifts[i], loop[next].face.curve, shifts[next]);
  }

  Loop thick;
  for (std::size_t i = 0; i < count; ++i) {
    thick.push_back(loop[i]);
    Face& face = thick.back().face;
    const Point chord = moved[i].to - moved[i].from;
    if (!moved[i].is_circle() && dot(ends[i].to - ends[i].from, chord) <= 0)
      throw Tangle(ends[i].to);
    face.curve = moved[i].with_ends(ends[i].from, ends[i].to, skin / 8);
    if (is_bevelled(i)) thick.push_back({bridge(face, ends[(i + 1) % count].from), kHalfTurn});
  }
  return thick;
}

/// A loop whose wedges are being cut.
class Ring {
 public:
  explicit Ring(const Loop& loop) : corners_(loop.begin(), loop.end()) {}

  std::vector<Face> cut_wedges(Exact width) {
    const auto is_wedge = [](const Corner& corner) { return corner.opening < kSharp; };
    for (auto wedge = std::ranges::find_if(corners_, is_wedge); wedge != corners_.end();
         wedge = std::ranges::find_if(corners_, is_wedge)) {
      // The wedge comes to lie between the last face and the first.
      corners_.splice(corners_.begin(), corners_, std::next(wedge), corners_.end());
      cut(width);
    }
    std::vector<Face> faces;
    for (const Corner& corner : corners_) faces.push_back(corner.face);
    return faces;
  }

 private:
  /// The face that lies `depth` away from the wedge, and how much of it that leaves behind.
  template <class Iterator>
  static std::pair<Iterator, Exact> walk(Iterator face, Exact depth) {
    for (; depth >= face->face.curve.length(); ++face) depth -= face->face.curve.length();
    return {face, depth / face->face.curve.length()};
  }

  Exact width_at(Exact depth) const {
    const auto [before, before_share] = walk(corners_.rbegin(), depth);
    const auto [after, after_share] = walk(corners_.begin(), depth);
    const Curve& side = after->face.curve;
    return dot(before->face.curve.at(1 - before_share) - side.at(after_share),
               side.normal_at(after_share));
  }

  void cut(Exact width) {
    Exact half_way = 0;
    for (const Corner& corner : corners_) half_way += corner.face.curve.length() / 2;
    Exact deep = width;
    while (deep < half_way && width_at(deep) < width) deep *= 1.25L;
    if (deep >= half_way) {
      corners_.clear();
      return;
    }
    // The width need only be about right, so the last step is not refined.
    const auto [before, before_share] = walk(corners_.rbegin(), deep);
    corners_.erase(before.base(), corners_.end());
    const auto [after, after_share] = walk(corners_.begin(), deep);
    corners_.erase(corners_.begin(), after);

    Face& first = corners_.front().face;
    Face& last = corners_.back().face;
    first = first.slice(after_share, 1);
    last = last.slice(0, 1 - before_share);
    corners_.back().opening = kHalfTurn / 2;
    corners_.push_back({bridge(last, first.curve.from), kHalfTurn / 2});
  }

  std::list<Corner> corners_;
};

}  // namespace

std::vector<Face> seal(const Loop& loop, Exact skin) {
  if (loop.size() == 1 && !loop.front().face.is_two_sided) return {loop.front().face};
  return Ring(thicken(loop, skin)).cut_wedges(4 * skin);
}

}  // namespace carom::table
