#include "host/table/sides.hpp"

#include <algorithm>

namespace carom::table {

Sides::Sides(const scene::Description& scene, const Drawing& drawing, const Arrangement& walls,
             Exact reach)
    : scene_(scene),
      drawing_(drawing),
      walls_(walls),
      reach_(reach),
      owners_(drawing.pieces.size()) {
  // A curve that meets itself could tangle the search for outlines.
  refuse_self_crossings();
  outlines_ = find_outlines(drawing);
  roles_.resize(outlines_.size());
  std::vector<Box> boxes;
  for (std::size_t i = 0; i < outlines_.size(); ++i) {
    boxes.push_back(outlines_[i].bounds);
    for (const Outline::Part& part : outlines_[i].parts) {
      owners_[part.piece] = {i, part.inside_on_left};
      const scene::Surface& surface = scene.surface_of(drawing.body_of(part.piece).obstacle);
      if (surface.refracts()) roles_[i].index = surface.index;
    }
  }
  index_ = BoxIndex(boxes);
  refuse_self_crossings();

  const Gaps gaps(scene, drawing);
  gaps.refuse_narrow();
  if (scene.inside) choose_by_point(gaps);
  if (scene.lattice) {
    if (enclosing_ != 0)
      throw InputError(scene.inside.value().where,
                       "in a lattice particles live outside all outlines, but `inside` is in one");
    if (scene.inside && !std::ranges::all_of(owners_, &std::optional<Owner>::has_value)) {
      throw InputError(
          scene.inside->where,
          "in a lattice `inside` cannot choose a side of a wall that has two; for a channel, fill "
          "the rest of the cell with a polygon");
    }
    surroundings_ = Surroundings::kLattice;
  } else if (!scene.inside) {
    choose_by_size(gaps);
  }
}

const scene::Obstacle& Sides::obstacle_of(std::size_t piece) const {
  return scene_.obstacles[drawing_.body_of(piece).obstacle];
}

void Sides::refuse_self_crossings() const {
  for (const auto& [first, second, point] : walls_.crossings) {
    const Body& body = drawing_.body_of(first);

    if (body.is_traced && !body.is_image && &body == &drawing_.body_of(second))
      throw InputError(scene_.place_of(body.obstacle),
                       "the curve crosses or meets itself at " + drawing_.frame.describe(point));
    const auto& one = owners_[first];
    const auto& other = owners_[second];
    if (one && other && one->outline == other->outline)
      throw InputError(obstacle_of(second).where,
                       "the outline crosses itself at " + drawing_.frame.describe(point));
  }
}

void Sides::choose_by_point(const Gaps& gaps) {
  const Point inside = drawing_.frame.to_table(exact(scene_.inside.value()));
  bool is_indoors = false;
  for (std::size_t i = 0; i < outlines_.size(); ++i) {
    if (!outlines_[i].encloses(inside)) continue;
    (roles_[i].index ? is_indoors : roles_[i].lives_inside) = true;
    enclosing_ += roles_[i].index ? 0 : 1;
  }
  if (enclosing_ != 0) return;
  // Open chains of walls, and nothing else, are more likely a table with a gap.
  const auto is_loose = [](const scene::Obstacle& obstacle) { return obstacle.loose; };
  if (outlines_.empty() && !scene_.lattice && !scene_.has_implicit_walls() &&
      std::ranges::none_of(scene_.obstacles, is_loose))
    gaps.refuse_open(0);
  surroundings_ = is_indoors ? Surroundings::kOpenAroundCavity : Surroundings::kOpen;
}

void Sides::choose_by_size(const Gaps& gaps) {
  if (outlines_.empty()) {
    if (!scene_.has_implicit_walls()) gaps.refuse_open(0);
    surroundings_ = Surroundings::kOpen;
    return;
  }
  const auto largest = static_cast<std::size_t>(
      std::ranges::max_element(outlines_, {}, &Outline::area) - outlines_.begin());
  if (roles_[largest].index) {
    surroundings_ = Surroundings::kOpenAroundCavity;
    return;
  }
  roles_[largest].lives_inside = true;
  enclosing_ = 1;
  refuse_strays(largest, gaps);
}

/// A wall wholly outside the largest outline means that this is not the table the user had in mind.
void Sides::refuse_strays(std::size_t largest, const Gaps& gaps) const {
  std::vector<bool> body_enters(drawing_.bodies.size());
  std::vector<bool> outline_enters(outlines_.size());
  for (const Span& span : walls_.spans) {
    if (!outlines_[largest].encloses(span.curve.at(0.5L)) &&
        !windings(span.stack).contains(largest))
      continue;
    body_enters[drawing_.pieces[span.piece].body] = true;
    if (const auto& owner = owners_[span.piece]) outline_enters[owner->outline] = true;
  }
  for (const Span& span : walls_.spans) {
    const auto& owner = owners_[span.piece];
    if (!owner && !body_enters[drawing_.pieces[span.piece].body]) gaps.refuse_open(span.piece);
    if (owner && !outline_enters[owner->outline]) {
      throw InputError(
          obstacle_of(span.piece).where,
          "this outline lies outside the largest one; move it or, under [table], give a "
          "`lattice`, or `inside`, a point where particles live");
    }
  }
}

/// For each outline that runs along a stack: +1 if its inside is on the left, −1 if on the right,
/// and 0 if it runs there and back.
std::map<std::size_t, int> Sides::windings(std::size_t stack) const {
  std::map<std::size_t, int> found;
  for (const std::size_t i : walls_.stacks[stack]) {
    const Span& span = walls_.spans[i];
    if (const auto& owner = owners_[span.piece])
      found[owner->outline] += owner->inside_on_left == span.along_stack ? 1 : -1;
  }
  return found;
}

/// The smallest refracting outline around a place decides its medium.
Side Sides::side_within(const std::vector<std::size_t>& outlines) const {
  Side side{.index = scene_.index};
  std::size_t enclosing = 0;
  Exact smallest = HUGE_VALL;
  for (const std::size_t i : outlines) {
    const Role& role = roles_[i];
    if (!role.index) {
      side.is_free &= role.lives_inside;
      ++enclosing;
    } else if (outlines_[i].area < smallest) {
      smallest = outlines_[i].area;
      side.is_indoors = true;
      side.index = *role.index;
    }
  }
  side.is_free &= enclosing == enclosing_;
  return side;
}

std::pair<Side, Side> Sides::beside(const Span& span) const {
  const std::map<std::size_t, int> along = windings(span.stack);
  const Point middle = span.curve.at(0.5L);
  std::vector<std::size_t> left;
  std::vector<std::size_t> right;
  for (const auto& [outline, winding] : along) {
    if (winding != 0) ((winding > 0) == span.along_stack ? left : right).push_back(outline);
  }
  index_.for_each_near(Box::around(middle), [&](std::size_t i) {
    const auto winding = along.find(i);
    const bool runs_along = winding != along.end();
    if (runs_along && winding->second != 0) return;
    if (!outlines_[i].encloses(runs_along ? middle + 3 * reach_ * span.curve.normal_at(0.5L)
                                          : middle))
      return;
    left.push_back(i);
    right.push_back(i);
  });

  std::pair sides{side_within(left), side_within(right)};
  const scene::Surface& surface = scene_.surface_of(drawing_.body_of(span.piece).obstacle);
  if (!owners_[span.piece] && surface.refracts()) sides.first.index = surface.index;
  return sides;
}

bool Sides::has_inside_on_left(const Span& span) const {
  const auto& owner = owners_[span.piece];
  return !owner || owner->inside_on_left;
}

}  // namespace carom::table
