#include "host/table/arrangement.hpp"

#include <algorithm>
#include <map>

#include "host/scene/limits.hpp"
#include "host/table/proximity.hpp"

namespace carom::table {
namespace {

/// Where a piece is cut. `point` indexes the points that are welded into vertices.
struct Cut {
  Exact place;
  std::size_t point;
};

class Cutter {
 public:
  Cutter(const Drawing& drawing, const MeetingReach& reach)
      : drawing_(drawing), pieces_(drawing.pieces), reach_(reach), cuts_(pieces_.size()) {
    std::vector<Box> boxes;
    boxes.reserve(pieces_.size());
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
      const Curve& curve = pieces_[i].curve;
      cuts_[i] = {{0, add(curve.from)}, {1, add(curve.to)}};
      boxes.push_back(curve.bounds());
    }
    BoxIndex::for_each_near_pair(boxes, reach.end,
                                 [this](std::size_t i, std::size_t j) { cut_pair(i, j); });
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
      // No arc may nearly close: its ends would hardly fix its circle.
      const Curve& curve = pieces_[i].curve;
      if (curve.is_circle() && cuts_[i].size() > 2) cuts_[i].push_back({0.5L, add(curve.at(0.5L))});
    }
  }

  Arrangement finish() {
    result_.spans.reserve(pieces_.size());
    const std::vector<std::size_t> vertex = weld(points_, reach_.end);
    for (std::size_t i = 0; i < pieces_.size(); ++i) add_spans(i, vertex);
    return std::move(result_);
  }

 private:
  std::size_t add(const Point& point) {
    points_.push_back(point);
    return points_.size() - 1;
  }

  /// A traced curve may meet itself at its joints, and near a cusp, whose sides come closer than
  /// any reach.
  bool is_own_joint(std::size_t i, std::size_t j, const Point& point) const {
    const Body& body = drawing_.body_of(i);
    if (!body.is_traced || pieces_[i].body != pieces_[j].body) return false;
    const auto returns_soon = [&](std::size_t from, std::size_t to) {
      Exact way = distance(point, pieces_[from].curve.to) + distance(point, pieces_[to].curve.from);
      const auto next = [&](std::size_t k) {
        return k == body.last_piece ? body.first_piece : k + 1;
      };
      const Exact limit = 8 * sqrt(reach_.end * drawing_.frame.size);
      for (std::size_t k = next(from); k != to && way < limit; k = next(k))
        way += pieces_[k].curve.length();
      return way < limit;
    };
    return returns_soon(i, j) || (body.is_closed && returns_soon(j, i));
  }

  void cut_pair(std::size_t i, std::size_t j) {
    for (const Meeting& meeting : meetings(pieces_[i].curve, pieces_[j].curve, reach_)) {
      if (is_own_joint(i, j, meeting.point)) continue;
      const std::size_t point = add(meeting.point);
      for (const std::size_t k : {i, j}) {
        cuts_[k].push_back({pieces_[k].curve.nearest_place(meeting.point), point});
      }
      if (meeting.crosses || (drawing_.body_of(i).is_traced && pieces_[i].body == pieces_[j].body))
        result_.crossings.push_back({i, j, meeting.point});
      if (result_.crossings.size() > scene::kMaxCrossings) throw TooManyCrossings();
    }
  }

  void add_spans(std::size_t piece, const std::vector<std::size_t>& vertex) {
    const Curve& curve = pieces_[piece].curve;
    std::vector<Cut>& cuts = cuts_[piece];
    if (curve.is_circle() && cuts.size() == 2) {
      // It meets nothing, so nothing lies on it.
      result_.stacks.push_back({result_.spans.size()});
      result_.spans.push_back({{curve, vertex[cuts[0].point], vertex[cuts[0].point]},
                               piece,
                               result_.stacks.size() - 1});
      return;
    }
    const std::size_t last_vertex = vertex[cuts[1].point];
    std::ranges::stable_sort(cuts, {}, &Cut::place);
    Cut from = cuts.front();
    for (Cut to : cuts) {
      if (vertex[to.point] == vertex[from.point]) continue;
      if (vertex[to.point] == last_vertex) to.place = 1;
      const std::size_t begin = vertex[from.point];
      const std::size_t end = vertex[to.point];
      const Curve slice = curve.slice(from.place, to.place);
      add_span(
          {{slice.with_ends(points_[begin], points_[end], reach_.touch / 16), begin, end}, piece});
      from = to;
    }
  }

  void add_span(Span span) {
    std::vector<std::size_t>& candidates = stacks_between_[std::minmax(span.from, span.to)];
    const auto first_of = [&](std::size_t stack) -> const Span& {
      return result_.spans[result_.stacks[stack].front()];
    };
    const auto same = std::ranges::find_if(candidates, [&](std::size_t stack) {
      const Point middle = span.curve.at(0.5L);
      const Curve& other = first_of(stack).curve;
      // Only a shared line or circle counts: the two sides of a thin lens do not.
      const Exact turning =
          span.curve.turning_at(0.5L) * (first_of(stack).from == span.from ? 1 : -1);
      return distance(other.nearest(middle), middle) <= reach_.end &&
             abs(other.turning_at(0.5L) - turning) <= 1e-3L * abs(turning) + reach_.end;
    });
    if (same == candidates.end()) {
      span.stack = result_.stacks.size();
      result_.stacks.emplace_back();
      candidates.push_back(span.stack);
    } else {
      const std::size_t other = first_of(*same).piece;
      if (drawing_.body_of(other).is_traced && pieces_[other].body == pieces_[span.piece].body)
        result_.crossings.push_back({other, span.piece, span.curve.at(0.5L)});
      span.stack = *same;
      span.along_stack = first_of(*same).from == span.from;
    }
    result_.stacks[span.stack].push_back(result_.spans.size());
    result_.spans.push_back(span);
  }

  const Drawing& drawing_;
  const std::vector<Piece>& pieces_;
  MeetingReach reach_;
  std::vector<Point> points_;
  std::vector<std::vector<Cut>> cuts_;
  std::map<std::pair<std::size_t, std::size_t>, std::vector<std::size_t>> stacks_between_;
  Arrangement result_;
};

}  // namespace

Arrangement arrange(const Drawing& drawing, const MeetingReach& reach) {
  return Cutter(drawing, reach).finish();
}

}  // namespace carom::table
