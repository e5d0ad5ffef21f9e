#pragma once

#include <gtest/gtest.h>

#include "tests/support/cases.hpp"
#include "tests/support/scenes.hpp"

// Short ways to write worlds of balls, and to read their states.

namespace carom::test {

inline std::string spheres(std::string_view keys) { return fmt::format("[spheres]\n{}\n", keys); }
inline std::string balls(std::string_view keys) { return fmt::format("[[ball]]\n{}\n", keys); }

inline std::string ball(const Place& position, const Place& velocity, double radius,
                        std::string_view more = "") {
  return balls(fmt::format("position = {}\nvelocity = {}\nradius = {}\n{}", toml(position),
                           toml(velocity), radius, more));
}

inline std::vector<TraceRow> states(const Scene& scene, const std::string& words) {
  std::vector<TraceRow> rows;
  EXPECT_TRUE(
      trace(scene, options(words), [&](const TraceRow& row) { rows.push_back(row); }).succeeded());
  return rows;
}

inline std::vector<TraceRow> states(const std::string& text, const std::string& words) {
  return states(Scene::parse(text), words);
}

inline void expect_near(std::array<double, 3> found, const Json& vector, double tolerance) {
  for (std::size_t k = 0; k < vector.size(); ++k) EXPECT_NEAR(found.at(k), vector[k], tolerance);
}

inline void expect_states(const std::vector<TraceRow>& rows, const Json& positions,
                          const Json& velocities, double tolerance) {
  ASSERT_EQ(rows.size(), positions.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    expect_near({rows[i].x, rows[i].y, rows[i].z}, positions[i], tolerance);
    expect_near({rows[i].vx, rows[i].vy, rows[i].vz}, velocities[i], tolerance);
  }
}

/// The pool example, by the name that pool.json has for its loss.
inline Scene pool_with(std::string_view loss) {
  return loss == "position_loss" ? Scene::load("pool") : example("pool/phiflow.toml");
}

}  // namespace carom::test
