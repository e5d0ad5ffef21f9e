#include "host/table/region.hpp"

#include <algorithm>
#include <span>

namespace carom::table {
namespace {

/// Turns the free sides of spans into faces, and numbers their arc length.
class Facing {
 public:
  Facing(const scene::Description& scene, const Drawing& drawing, const Arrangement& walls,
         const Sides& sides)
      : scene_(scene), drawing_(drawing), walls_(walls), sides_(sides) {
    faces.reserve(walls.spans.size());
    links.reserve(walls.spans.size());
    for (auto first = walls.spans.begin(); first != walls.spans.end();) {
      const auto last = std::find_if(first, walls.spans.end(),
                                     [&](const Span& span) { return !are_one_wall(*first, span); });
      add_wall({first, last});
      first = last;
    }
  }

  std::vector<Face> faces;
  std::vector<Link> links;  ///< One for each face.
  Exact arc_length = 0;

 private:
  const scene::Surface& surface_of(const Span& span) const {
    return scene_.surface_of(drawing_.body_of(span.piece).obstacle);
  }

  bool are_one_wall(const Span& a, const Span& b) const {
    const Body& body = drawing_.body_of(a.piece);
    return a.piece == b.piece || (body.is_traced && &body == &drawing_.body_of(b.piece));
  }

  /// Of walls drawn over each other, a door counts, then any other that is no mirror, then the
  /// first.
  bool is_on_top(const Span& span) const {
    const auto top = std::ranges::max(walls_.stacks[span.stack], {}, [&](std::size_t i) {
      const scene::Surface& surface = surface_of(walls_.spans[i]);
      return std::pair{surface.door != 0,
                       !surface.refracts() && surface.law != billiard::Law::kMirror};
    });
    return &walls_.spans[top] == &span;
  }

  /// Arc length runs along the left of a whole wall, and then along its right.
  void add_wall(std::span<const Span> spans) {
    std::vector<std::pair<Side, Side>> beside(spans.size(), {{false}, {false}});
    for (std::size_t i = 0; i < spans.size(); ++i) {
      if (is_on_top(spans[i])) beside[i] = sides_.beside(spans[i]);
    }
    for (const bool left : {true, false}) {
      for (std::size_t i = 0; i < spans.size(); ++i) {
        const auto& [here, behind] =
            left ? beside[i] : std::pair{beside[i].second, beside[i].first};
        if (!here.is_free || borrows(here, behind)) continue;
        add_face(spans[i], left, here, behind);
        if (behind.is_free && borrows(behind, here)) add_face(spans[i], !left, behind, here);
        if (!faces.back().is_image) arc_length += spans[i].curve.length();
      }
    }
  }

  bool is_outdoors(const Side& side) const {
    return sides_.surroundings() == Surroundings::kOpenAroundCavity && !side.is_indoors;
  }

  bool borrows(const Side& here, const Side& behind) const {
    return is_outdoors(here) && behind.is_free && behind.is_indoors;
  }

  void add_face(const Span& span, bool left, const Side& here, const Side& behind) {
    const Body& body = drawing_.body_of(span.piece);
    links.push_back(left ? Link{span} : span.reversed());
    faces.push_back({.curve = links.back().curve,
                     .obstacle = body.obstacle,
                     .door = surface_of(span).door,
                     .is_image = body.is_image,
                     .is_two_sided = behind.is_free,
                     .is_outdoors = is_outdoors(here),
                     .borrows_arc = borrows(here, behind),
                     .is_on_the_outside = left != sides_.has_inside_on_left(span),
                     .index_ratio = here.index / behind.index,
                     .arc_at_from = arc_length + (left ? 0 : span.curve.length()),
                     .arc_direction = left ? 1 : -1});
  }

  const scene::Description& scene_;
  const Drawing& drawing_;
  const Arrangement& walls_;
  const Sides& sides_;
};

}  // namespace

Region bound_region(const scene::Description& scene, const Drawing& drawing, Exact skin) {
  const MeetingReach reach{max(drawing.frame.join_distance(), 2 * skin), 2 * skin};
  const Arrangement walls = arrange(drawing, reach);
  const Sides sides(scene, drawing, walls, reach.end);
  Facing facing(scene, drawing, walls, sides);
  if (facing.arc_length == 0)
    throw InputError({scene.name}, "the obstacles leave no room for particles");

  Region region{.surroundings = sides.surroundings(), .arc_length = facing.arc_length};
  for (const std::vector<Step>& steps : trace_loops(facing.links)) {
    Loop& loop = region.loops.emplace_back();
    for (const Step& step : steps)
      loop.push_back({std::move(facing.faces[step.link]), step.opening, step.pinched});
  }
  return region;
}

}  // namespace carom::table
