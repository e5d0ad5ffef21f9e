#include "host/table/pieces.hpp"

#include <algorithm>
#include <map>

#include "host/table/proximity.hpp"

namespace carom::table {
namespace {

/// An arc keeps its circle if its ends lie as close to it as doubles can put them.
constexpr Exact kRounding = billiard::kSkin<double> / 8;

Point point(const Vec2<double>& p) { return convert<Exact>(p); }

std::vector<Curve> curves_of(const scene::Segment& segment) {
  if (segment.from == segment.to) return {};
  return {{point(segment.from), point(segment.to)}};
}

std::vector<Curve> curves_of(const scene::Polygon& polygon) {
  const auto& vertices = polygon.vertices;
  std::vector<Curve> sides;
  sides.reserve(vertices.size());
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    sides.push_back({point(vertices[i]), point(vertices[(i + 1) % vertices.size()])});
  }
  return sides;
}

std::vector<Curve> curves_of(const scene::Circle& circle) {
  return {Curve::circle(point(circle.center), circle.radius)};
}

/// An arc that nearly closes is halved, since its ends would hardly fix its circle.
std::vector<Curve> curves_of(const scene::Arc& arc) {
  const Curve whole = Curve::arc(point(arc.center), arc.radius, arc.from, Exact{arc.to} - arc.from);
  if (whole.sweep <= 1.5L * kHalfTurn) return {whole};
  return {whole.slice(0, 0.5L), whole.slice(0.5L, 1)};
}

std::vector<Curve> curves_of(const scene::Semicircle& half) {
  const Point center = point(half.center);
  const Point spoke = Exact{half.radius} * left_of(normalized(point(half.facing)));
  return {{center + spoke, center - spoke, center, half.radius, kHalfTurn}};
}

/// Gives ends that meet one vertex and one point: that of a segment if there is one, as it is
/// likelier to have been typed than computed.
void join_ends(std::vector<Piece>& pieces, const Frame& frame) {
  std::vector<Point> ends;
  for (const Piece& piece : pieces) ends.insert(ends.end(), {piece.curve.from, piece.curve.to});
  const std::vector<std::size_t> vertex = weld(ends, frame.join_distance());

  std::map<std::size_t, Point> places;
  for (const bool straight : {true, false}) {
    for (std::size_t i = 0; i < ends.size(); ++i) {
      if (pieces[i / 2].curve.is_straight() == straight) places.try_emplace(vertex[i], ends[i]);
    }
  }
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    Piece& piece = pieces[i];
    piece.from = vertex[2 * i];
    piece.to = vertex[2 * i + 1];
    if (piece.from == piece.to) continue;
    piece.curve = piece.curve.with_ends(places[piece.from], places[piece.to], kRounding);
  }
  std::erase_if(pieces, [](const Piece& p) { return p.from == p.to && !p.curve.is_circle(); });
}

}  // namespace

Drawing draw(const scene::Description& scene) {
  std::vector<Piece> pieces;
  std::vector<Curve> curves;
  for (std::size_t i = 0; i < scene.obstacles.size(); ++i) {
    const scene::Shape& shape = scene.obstacles[i].shape;
    const bool closed = std::holds_alternative<scene::Polygon>(shape) ||
                        std::holds_alternative<scene::Circle>(shape);
    for (const Curve& curve : std::visit([](const auto& s) { return curves_of(s); }, shape)) {
      pieces.push_back({{curve, 0, 0}, i, closed});
      curves.push_back(curve);
    }
  }
  if (pieces.empty()) throw InputError({scene.name}, "every wall has zero length");

  const Frame frame = Frame::around(curves);
  for (Piece& piece : pieces) piece.curve = frame.to_table(piece.curve);
  join_ends(pieces, frame);
  return {frame, pieces};
}

}  // namespace carom::table
