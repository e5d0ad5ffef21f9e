#pragma once

#include <map>

#include "host/table/arrangement.hpp"
#include "host/table/gaps.hpp"
#include "host/table/outlines.hpp"
#include "host/table/proximity.hpp"

namespace carom::table {

/// What surrounds the walls.
enum class Surroundings : unsigned char {
  kSolid,
  kLattice,
  kOpen,
  kOpenAroundCavity,  ///< Open, and particles start within refracting outlines.
};

/// What lies next to a wall, on one side.
struct Side {
  bool is_free = true;
  bool is_indoors = false;  ///< Within a refracting outline.
  double index = 1;
};

/// Decides where particles live, and in which medium.
class Sides {
 public:
  /// Throws InputError if the drawing has no such region.
  Sides(const scene::Description& scene, const Drawing& drawing, const Arrangement& walls,
        Exact reach);

  Surroundings surroundings() const { return surroundings_; }

  /// On the left and the right of a span.
  std::pair<Side, Side> beside(const Span& span) const;
  /// Its outline's inside or, for a piece in none, its left.
  bool has_inside_on_left(const Span& span) const;

 private:
  struct Owner {
    std::size_t outline;
    bool inside_on_left;
  };

  /// An outline's part in the table.
  struct Role {
    std::optional<double> index;  ///< Of the medium in a refracting one, which excludes nothing.
    bool lives_inside = false;
  };

  const scene::Obstacle& obstacle_of(std::size_t piece) const;
  void refuse_self_crossings() const;
  void choose_by_point(const Gaps& gaps);
  void choose_by_size(const Gaps& gaps);
  void refuse_strays(std::size_t largest, const Gaps& gaps) const;
  std::map<std::size_t, int> windings(std::size_t stack) const;
  Side side_within(const std::vector<std::size_t>& outlines) const;

  const scene::Description& scene_;
  const Drawing& drawing_;
  const Arrangement& walls_;
  Exact reach_;
  std::vector<Outline> outlines_;
  BoxIndex index_;
  std::vector<std::optional<Owner>> owners_;
  std::vector<Role> roles_;
  std::size_t enclosing_ = 0;  ///< How many outlines particles live inside.
  Surroundings surroundings_ = Surroundings::kSolid;
};

}  // namespace carom::table
