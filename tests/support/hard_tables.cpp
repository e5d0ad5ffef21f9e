#include "tests/support/hard_tables.hpp"

#include <cmath>

#include "carom/math/elementary.hpp"
#include "tests/support/scenes.hpp"

namespace carom::test {
namespace {

constexpr std::string_view kLoose = "loose = true";

Place at_angle(double radius, double angle) {
  return {radius * std::cos(angle), radius * std::sin(angle)};
}

std::string star(int points, double inner) {
  std::vector<Place> vertices;
  vertices.reserve(2 * static_cast<std::size_t>(points));
  for (int i = 0; i < 2 * points; ++i)
    vertices.push_back(at_angle(i % 2 == 0 ? 1 : inner, kPi * i / points + 0.1));
  return polygon(vertices);
}

/// The arc from `a` to `b` that turns left by `sweep`.
std::string bulge(const Place& a, const Place& b, double sweep) {
  const Place half = (b - a) / 2.0;
  const Place center = a + half + left_of(half) / std::tan(sweep / 2);
  const Place first = (sweep > 0 ? a : b) - center;
  const double angle = std::atan2(first.y, first.x);
  return arc(center, length(first), angle, angle + std::abs(sweep), kLoose);
}

}  // namespace

std::map<std::string, std::string> hard_tables() {
  const std::string box = unit_square();
  return {
      {"L", polygon({{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}})},
      {"U", polygon({{0, 0}, {3, 0}, {3, 2}, {2, 2}, {2, 1}, {1, 1}, {1, 2}, {0, 2}})},
      {"star", star(7, 0.3)},
      {"needle_star", star(5, 0.05)},
      {"thin_triangle", polygon({{0, 0}, {1, 0.01}, {0.9, 0.04}})},
      {"spike", polygon({{0, 0}, {0.5, 0}, {0.52, 0.7}, {0.51, 0}, {1, 0}, {1, 1}, {0, 1}})},
      {"far_from_origin", polygon({{1000, 1000}, {1001, 1000}, {1001.3, 1001}, {1000, 1001}}) +
                              circle({1000.5, 1000.5}, 0.2)},
      {"far_circle", circle({1e6, 1e6}, 0.3)},
      {"cusps", arc({0, 0}, 1, 0, kPi / 2) + arc({2, 0}, 1, kPi / 2, kPi) +
                    arc({2, 2}, 1, kPi, 1.5 * kPi) + arc({0, 2}, 1, 1.5 * kPi, 2 * kPi)},
      {"tangent_disk", box + circle({0.5, 0.3}, 0.3)},
      {"touching_disks", box + circle({0.3, 0.5}, 0.2) + circle({0.65, 0.5}, 0.15)},
      {"overlapping_disks",
       box + circle({0, 0}, 0.4) + circle({0.5, 0.5}, 0.2) + circle({0.7, 0.6}, 0.15)},
      {"crescent", circle({0, 0}, 1) + circle({0.3, 0.4}, 0.5)},
      {"annulus", circle({0, 0}, 1) + circle({0.2, 0}, 0.3)},
      {"tiny_disk", box + circle({0.4, 0.5}, 0.002)},
      {"curved_spike",
       arc({0, 0}, 2, 0, kPi) + arc({-1, 0}, 1, kPi, 2 * kPi) + arc({1, 0}, 1, kPi, 2 * kPi)},
      {"two_semicircles",
       arc({0, 0}, 1, 0.3, 0.3 + kPi) + arc({0, 0}, 1, 0.3 + kPi, 0.3 + 2 * kPi)},
      {"keyhole", arc({0, 0}, 1, 0.1, 2 * kPi - 0.1) + segment(at_angle(1, 0.1), {2, 0}) +
                      segment({2, 0}, at_angle(1, -0.1))},
      {"loose_segment", box + segment({0.3, 0.3}, {0.7, 0.6})},
      {"loose_arc", box + arc({0.5, 0.5}, 0.3, 0.5, 5.5)},
      {"t_junction", box + segment({0.4, 0}, {0.6, 0.6})},
      {"shallow_t_junction", box + segment({0.2, 0}, {0.9, 0.03})},
      {"baffle_from_corner", box + segment({0, 0}, {0.6, 0.5})},
      {"crossed_baffles", box + segment({0.2, 0.3}, {0.8, 0.7}) + segment({0.3, 0.8}, {0.6, 0.2})},
      {"zigzag_baffle", box + segment({0.2, 0.2}, {0.5, 0.7}) + segment({0.5, 0.7}, {0.52, 0.2}) +
                            segment({0.52, 0.2}, {0.55, 0.8})},
      {"baffle_on_disk", box + circle({0.5, 0.5}, 0.2) + segment({0.5, 0.7}, {0.9, 0.7})},
      {"slit", polygon({{0, 0}, {0.5, 0}, {0.5, 0.6}, {0.5, 0}, {1, 0}, {1, 1}, {0, 1}})},
      {"squares_corner_to_corner", box + polygon({{0.2, 0.2}, {0.5, 0.2}, {0.5, 0.5}, {0.2, 0.5}}) +
                                       polygon({{0.5, 0.5}, {0.8, 0.5}, {0.8, 0.8}, {0.5, 0.8}})},
      {"partition", box + segment({0.3, 0}, {0.6, 1})},
      {"rounded_joint_typed", segment({0, 0}, {1, 0}) +
                                  arc({1, 0.5}, 0.5, -1.5707963268, 1.5707963268) +
                                  segment({1, 1}, {0, 1}) + segment({0, 1}, {0, 0})},
  };
}

std::string random_table(std::uint64_t seed) {
  Random random(seed);
  const double scale = std::pow(10, random.between(-3, 3));
  const Place shift{scale * random.between(-5, 5), scale * random.between(-5, 5)};
  const auto within = [&](double radius) {
    return shift + at_angle(scale * radius * random.between(0, 1), random.between(0, 2 * kPi));
  };

  // Bulges stay within their own sectors, so that the outline does not cross itself.
  const std::size_t sides = 4 + random.below(8);
  std::vector<Place> corners;
  corners.reserve(sides);
  for (std::size_t i = 0; i < sides; ++i) {
    const double angle =
        2 * kPi * (static_cast<double>(i) + random.between(0, 0.5)) / static_cast<double>(sides);
    corners.push_back(shift + at_angle(scale * random.between(0.6, 1), angle));
  }
  std::string text;
  for (std::size_t i = 0; i < sides; ++i) {
    Place a = corners[i];
    Place b = corners[(i + 1) % sides];
    if (random.coin()) std::swap(a, b);
    text += random.coin() ? segment(a, b)
                          : bulge(a, b, random.between(0.1, 0.4) * (random.coin() ? 1 : -1));
  }

  for (std::size_t extras = random.below(7); extras > 0; --extras) {
    const Place near = within(0.15);
    const Place far = random.below(4) == 0 ? corners[random.below(sides)] : within(0.9);
    switch (random.below(4)) {
      case 0:
        text += circle(within(0.25), scale * random.between(0.01, 0.15));
        break;
      case 1:
        text += polygon({near, far, within(0.3)});
        break;
      case 2:
        text += segment(near, within(0.9), kLoose);
        break;
      default:
        text += bulge(near, within(0.5), random.between(0.2, 3));
    }
  }
  return text;
}

}  // namespace carom::test
