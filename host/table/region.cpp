#include "host/table/region.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "host/table/arrangement.hpp"
#include "host/table/gaps.hpp"
#include "host/table/outlines.hpp"

namespace carom::table {
namespace {

struct Sides {
  bool left = true, right = true;
};

class Region {
 public:
  Region(const scene::Description& scene, const Drawing& drawing, Exact skin)
      : scene_(scene),
        frame_(drawing.frame),
        pieces_(drawing.pieces),
        outlines_(find_outlines(pieces_)),
        reach_{max(frame_.join_distance(), 2 * skin), 2 * skin},
        walls_(arrange(pieces_, reach_)),
        gaps_(scene, drawing),
        owners_(pieces_.size()) {
    for (std::size_t i = 0; i < outlines_.size(); ++i) {
      for (const Outline::Part& part : outlines_[i].parts)
        owners_[part.piece] = {i, part.inside_on_left};
    }
    refuse_self_crossings();
    gaps_.refuse_narrow();
    if (outlines_.empty()) gaps_.refuse_open(0);
    choose_sides();
  }

  std::vector<Loop> loops() const {
    std::vector<Face> faces;
    std::vector<Link> links;
    Exact arc_length = 0;
    const std::vector<Sides> sides = free_sides();
    const auto add = [&](const Span& span, bool left) {
      const Exact begin = std::exchange(arc_length, arc_length + span.curve.length());
      const std::size_t obstacle = pieces_[span.piece].obstacle;
      links.push_back(left ? Link{span} : span.reversed());
      faces.push_back({links.back().curve, obstacle, is_door(span),
                       sides[span.stack].left && sides[span.stack].right, begin, arc_length,
                       left ? begin : arc_length, left ? 1 : -1});
    };
    // Arc length runs along the left of a whole piece, and then along its right.
    for (auto first = walls_.spans.begin(); first != walls_.spans.end();) {
      const auto last = std::find_if(first, walls_.spans.end(),
                                     [&](const Span& span) { return span.piece != first->piece; });
      for (const bool left : {true, false}) {
        std::for_each(first, last, [&](const Span& span) {
          const Sides& free = sides[span.stack];
          if (is_on_top(span) && (left == span.along_stack ? free.left : free.right))
            add(span, left);
        });
      }
      first = last;
    }
    if (faces.empty()) throw InputError({scene_.name}, "the obstacles leave no room for particles");

    std::vector<Loop> loops;
    for (const std::vector<Step>& steps : trace_loops(links)) {
      Loop& loop = loops.emplace_back();
      for (const Step& step : steps) loop.push_back({faces[step.link], step.opening, step.pinched});
    }
    return loops;
  }

 private:
  struct Owner {
    std::size_t outline;
    bool inside_on_left;
  };

  const Location& where(std::size_t piece) const {
    return scene_.obstacles[pieces_[piece].obstacle].where;
  }

  bool is_door(const Span& span) const {
    return scene_.obstacles[pieces_[span.piece].obstacle].surface == scene::Surface::kDoor;
  }

  /// Of walls drawn over each other, a door counts, and otherwise the first.
  bool is_on_top(const Span& span) const {
    const auto top = std::ranges::max(walls_.stacks[span.stack], {},
                                      [&](std::size_t i) { return is_door(walls_.spans[i]); });
    return &walls_.spans[top] == &span;
  }

  void refuse_self_crossings() const {
    for (const Crossing& crossing : walls_.crossings) {
      const auto& first = owners_[crossing.first_piece];
      const auto& second = owners_[crossing.second_piece];
      if (first && second && first->outline == second->outline) {
        throw InputError(where(crossing.second_piece),
                         "the outline crosses itself at " + frame_.describe(crossing.point));
      }
    }
  }

  /// Decides, for each outline, whether particles live inside or outside it.
  void choose_sides() {
    lives_inside_.resize(outlines_.size());
    if (scene_.inside) {
      const Point inside = frame_.to_table(convert<Exact>(*scene_.inside));
      for (std::size_t i = 0; i < outlines_.size(); ++i)
        lives_inside_[i] = outlines_[i].encloses(inside);
      if (std::ranges::count(lives_inside_, true) == 0) {
        throw InputError(scene_.inside_where, "no outline encloses the point `inside`");
      }
      return;
    }
    const auto largest = std::ranges::max_element(outlines_, {}, &Outline::area);
    lives_inside_[static_cast<std::size_t>(largest - outlines_.begin())] = true;
    refuse_strays(static_cast<std::size_t>(largest - outlines_.begin()));
  }

  /// A wall wholly outside the largest outline means that this is not the table the user had in
  /// mind.
  void refuse_strays(std::size_t largest) const {
    std::vector<bool> piece_enters(pieces_.size());
    std::vector<bool> outline_enters(outlines_.size());
    for (const Span& span : walls_.spans) {
      if (!windings(span.stack).contains(largest) &&
          !outlines_[largest].encloses(span.curve.at(0.5L))) {
        continue;
      }
      piece_enters[span.piece] = true;
      if (const auto& owner = owners_[span.piece]) outline_enters[owner->outline] = true;
    }
    for (const Span& span : walls_.spans) {
      const auto& owner = owners_[span.piece];
      if (!owner && !piece_enters[span.piece]) gaps_.refuse_open(span.piece);
      if (owner && !outline_enters[owner->outline]) {
        throw InputError(where(span.piece),
                         "this outline lies outside the largest one; move it, or give `inside`, a "
                         "point of the table, under [table]");
      }
    }
  }

  /// For each outline that runs along a stack: +1 if its inside is on the left, −1 if on the right,
  /// and 0 if it runs there and back.
  std::map<std::size_t, int> windings(std::size_t stack) const {
    std::map<std::size_t, int> found;
    for (const std::size_t i : walls_.stacks[stack]) {
      const Span& span = walls_.spans[i];
      if (const auto& owner = owners_[span.piece]) {
        found[owner->outline] += owner->inside_on_left == span.along_stack ? 1 : -1;
      }
    }
    return found;
  }

  std::vector<Sides> free_sides() const {
    std::vector<Sides> sides(walls_.stacks.size());
    for (std::size_t stack = 0; stack < sides.size(); ++stack) {
      const std::map<std::size_t, int> along = windings(stack);
      const Curve& curve = walls_.spans[walls_.stacks[stack].front()].curve;
      const Point middle = curve.at(0.5L);
      for (std::size_t i = 0; i < outlines_.size(); ++i) {
        Sides inside;
        if (const auto winding = along.find(i); winding == along.end()) {
          inside.left = inside.right = outlines_[i].encloses(middle);
        } else if (winding->second == 0) {
          inside.left = inside.right =
              outlines_[i].encloses(middle + 3 * reach_.end * curve.normal_at(0.5L));
        } else {
          inside = {winding->second > 0, winding->second < 0};
        }
        sides[stack].left &= inside.left == lives_inside_[i];
        sides[stack].right &= inside.right == lives_inside_[i];
      }
    }
    return sides;
  }

  const scene::Description& scene_;
  const Frame& frame_;
  const std::vector<Piece>& pieces_;
  std::vector<Outline> outlines_;
  MeetingReach reach_;
  Arrangement walls_;
  Gaps gaps_;
  std::vector<std::optional<Owner>> owners_;
  std::vector<bool> lives_inside_;
};

}  // namespace

std::vector<Loop> bound_region(const scene::Description& scene, const Drawing& drawing,
                               Exact skin) {
  return Region(scene, drawing, skin).loops();
}

}  // namespace carom::table
