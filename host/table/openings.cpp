#include "host/table/openings.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace carom::table {
namespace {

struct Stretch {
  Exact from, to;
  const scene::Opening* opening;
};

std::vector<Stretch> stretches_of(const scene::Description& scene, Exact perimeter, Exact unit,
                                  Exact least) {
  std::vector<Stretch> stretches;
  for (const scene::Opening& opening : scene.openings) {
    const Exact from = opening.from / unit;
    const Exact to = opening.to / unit;
    if (to <= 0 || from >= perimeter || to - from > perimeter + least) {
      throw InputError(
          opening.where,
          fmt::format(
              "this door does not fit the boundary, whose arc length runs from 0 to {:.12g}",
              static_cast<double>(perimeter * unit)));
    }
    if (to - from < 16 * least)
      throw InputError(opening.where, "this door is too narrow for the precision of the run");
    for (const Exact turn : {-perimeter, 0.0L, perimeter})
      stretches.push_back({from + turn, to + turn, &opening});
  }
  std::ranges::sort(stretches, {}, &Stretch::from);
  for (std::size_t i = 1; i < stretches.size(); ++i) {
    if (stretches[i].from >= stretches[i - 1].to - least) continue;
    throw InputError(
        stretches[i].opening->where,
        fmt::format("this door overlaps the one on line {}", stretches[i - 1].opening->where.line));
  }
  return stretches;
}

}  // namespace

void open_doors(const scene::Description& scene, Exact perimeter, Exact unit, Exact skin,
                std::vector<Face>& faces) {
  if (scene.openings.empty()) return;
  const Exact least = 4 * skin;
  const std::vector<Stretch> stretches = stretches_of(scene, perimeter, unit, least);
  std::vector<Face> parts;
  for (const Face& face : faces) {
    const Exact length = face.curve.length();
    std::vector<Exact> cuts{0, 1};
    // Sealing has moved faces by a few τ, so a door that ends with one may miss its end by more.
    const auto cut_at = [&](Exact place) {
      if (place > 0 && place < 1 &&
          std::ranges::none_of(
              cuts, [&](Exact cut) { return abs(cut - place) * length < 4 * least; }))
        cuts.push_back(place);
    };
    for (const Stretch& stretch : stretches) {
      for (const Exact end : {stretch.from, stretch.to})
        cut_at(face.arc_direction * (end - face.arc_at_from) / length);
    }
    // No arc may nearly close: its ends would hardly fix its circle.
    const auto is_midway = [](Exact cut) { return abs(cut - 0.5L) < 0.25L; };
    if (face.curve.is_circle() && cuts.size() > 2 && std::ranges::none_of(cuts, is_midway))
      cut_at(0.5L);
    std::ranges::sort(cuts);

    for (std::size_t i = 1; i < cuts.size(); ++i) {
      Face& part = parts.emplace_back(face.slice(cuts[i - 1], cuts[i]));
      part.continues = i > 1;
      const Exact middle = (part.arc_at_from + part.arc_at_to()) / 2;
      const auto stretch = std::ranges::upper_bound(stretches, middle, {}, &Stretch::to);
      if (stretch != stretches.end() && stretch->from < middle) part.door = stretch->opening->door;
    }
  }
  faces = std::move(parts);
}

}  // namespace carom::table
