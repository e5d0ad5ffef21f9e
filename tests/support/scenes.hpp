#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <sstream>

#include "carom/carom.hpp"
#include "carom/math/elementary.hpp"

// Short ways to write scenes and options.

namespace carom::test {

using Place = Vec2<double>;

inline std::string toml(const Place& p) { return fmt::format("[{:.17e}, {:.17e}]", p.x, p.y); }

inline std::string segment(const Place& from, const Place& to, std::string_view more = "") {
  return fmt::format("[[obstacle]]\ntype = 'segment'\nfrom = {}\nto = {}\n{}\n", toml(from),
                     toml(to), more);
}

inline std::string door(const Place& from, const Place& to) {
  return segment(from, to, "surface = 'door'");
}

inline std::string circle(const Place& center, double radius, std::string_view more = "") {
  return fmt::format("[[obstacle]]\ntype = 'circle'\ncenter = {}\nradius = {:.17e}\n{}\n",
                     toml(center), radius, more);
}

inline std::string arc(const Place& center, double radius, double from, double to,
                       std::string_view more = "") {
  return fmt::format("[[obstacle]]\ntype = 'arc'\ncenter = {}\nradius = {:.17e}\nangles = {}\n{}\n",
                     toml(center), radius, toml({from, to}), more);
}

inline std::string ellipse(const Place& center, const Place& axes, double angle,
                           std::string_view more = "") {
  return fmt::format(
      "[[obstacle]]\ntype = 'ellipse'\ncenter = {}\nsemi_axes = {}\nangle = {:.17e}\n{}\n",
      toml(center), toml(axes), angle, more);
}

inline std::string polar(std::string_view radius, const Place& center = {},
                         std::string_view more = "") {
  return fmt::format("[[obstacle]]\ntype = 'polar'\nr = '{}'\ncenter = {}\n{}\n", radius,
                     toml(center), more);
}

inline std::string parametric(std::string_view x, std::string_view y,
                              std::string_view range = "0, '2*pi'", std::string_view more = "") {
  return fmt::format("[[obstacle]]\ntype = 'parametric'\nx = '{}'\ny = '{}'\nrange = [{}]\n{}\n", x,
                     y, range, more);
}

inline std::string half_disk(const Place& center, double radius, const Place& facing) {
  return fmt::format(
      "[[obstacle]]\ntype = 'half-disk'\ncenter = {}\nradius = {:.17e}\nfacing = {}\n",
      toml(center), radius, toml(facing));
}

inline std::string rough_disk(const Place& center, double radius, double back) {
  return fmt::format("[[obstacle]]\ntype = 'rough-disk'\ncenter = {}\nradius = {}\nback = {}\n",
                     toml(center), radius, back);
}

inline std::string lattice(const Place& first = {1, 0}, const Place& second = {0, 1}) {
  return fmt::format("[table]\nlattice = [{}, {}]\n", toml(first), toml(second));
}

inline std::string field(double omega) {
  return fmt::format("[particle]\nomega = {:.17e}\n", omega);
}

inline std::string implicit(std::string_view level, std::string_view more = "") {
  return fmt::format("[[obstacle]]\ntype = 'implicit'\nf = '{}'\n{}\n", level, more);
}

inline std::string force(std::string_view x, std::string_view y, std::string_view more = "") {
  return fmt::format("[particle]\nacceleration = ['{}', '{}']\n{}\n", x, y, more);
}

inline std::string potential(std::string_view formula, std::string_view more = "") {
  return fmt::format("[particle]\npotential = '{}'\n{}\n", formula, more);
}

inline std::string glass(double index) {
  return fmt::format("surface = 'refract'\nindex = {}\n", index);
}

inline std::string polygon(const std::vector<Place>& vertices) {
  std::string text = "[[obstacle]]\ntype = 'polygon'\nvertices = [";
  for (const Place& vertex : vertices) text += toml(vertex) + ", ";
  return text + "]\n";
}

inline std::string unit_square() { return polygon({{0, 0}, {1, 0}, {1, 1}, {0, 1}}); }

/// Options as on a command line, without their dashes: "members=1e4 precision=f32".
inline Options options(const std::string& words) {
  Options result;
  std::istringstream stream(words);
  for (std::string word; stream >> word;) {
    const std::size_t equals = word.find('=');
    result.set(word.substr(0, equals), word.substr(equals + 1), {word});
  }
  return result;
}

inline std::vector<TraceRow> rows_of(const Scene& scene, const Options& given) {
  std::vector<TraceRow> rows;
  trace(scene, given, [&](const TraceRow& row) { rows.push_back(row); });
  return rows;
}

inline Scene built_in(const std::string& name,
                      const std::map<std::string, double>& parameters = {}) {
  Scene scene = Scene::load(name);
  for (const auto& [parameter, value] : parameters) scene.set(parameter, value);
  return scene;
}

inline std::vector<std::string> flow_names() {
  return {"fermi", "kepler-box", "soft-lorentz", "two-centres", "wedge"};
}

/// Of the billiards.
inline std::vector<std::string> builtin_names() {
  std::vector<std::string> names;
  for (const BuiltinScene& scene : builtin_scenes()) names.emplace_back(scene.name);
  for (const std::string& name : flow_names()) std::erase(names, name);
  for (const char* other : {"box", "hard-disks", "hard-spheres", "pool", "tree", "tree-winds"})
    std::erase(names, other);
  return names;
}

/// Those that nothing leaves, and in which nothing is pinned.
inline std::vector<std::string> closed_builtin_names() {
  std::vector<std::string> names = builtin_names();
  for (const char* name :
       {"antidot", "leaky-stadium", "microcavity", "three-disk", "two-door-sinai"})
    std::erase(names, name);
  return names;
}

inline Result run_of(const std::string& scene, const std::string& words) {
  return run(Scene::parse(scene), options(words));
}

/// A test's name may have no dashes.
inline std::string as_test_name(std::string name) {
  std::ranges::replace(name, '-', '_');
  return name;
}

/// Seeded, and the same with every standard library.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  double between(double low, double high) {
    return low + (high - low) * 0x1p-53 * static_cast<double>(engine_() >> 11);
  }
  std::size_t below(std::size_t count) { return engine_() % count; }
  bool coin() { return below(2) == 0; }

 private:
  std::mt19937_64 engine_;
};

}  // namespace carom::test
