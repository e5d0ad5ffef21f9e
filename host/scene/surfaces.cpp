#include "host/scene/surfaces.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <limits>

#include "host/io/choice.hpp"
#include "host/scene/limits.hpp"

namespace carom::scene {
namespace {

using billiard::Law;

constexpr std::size_t kLongestName = 64;

template <std::size_t kCount>
Law chosen_law(const Value& obstacle, const char* key,
               const std::array<io::Choice<Law>, kCount>& laws) {
  const Value* word = obstacle.find(key);
  return word != nullptr ? io::choose(key, word->text(), laws, word->where) : laws.front().meaning;
}

/// Doors of one name are one door. Each of the others is named after its number.
std::size_t door_of(const Value& table, Description& scene) {
  std::string name = fmt::format("door{}", scene.doors.size() + 1);
  if (const Value* given = table.find("name")) {
    name = given->text();
    if (name.empty() || name.size() > kLongestName ||
        std::ranges::any_of(name, [](unsigned char c) { return std::iscntrl(c) != 0; }))
      given->fail(fmt::format("must be 1 to {} bytes of text on one line", kLongestName));
  }
  const auto known =
      static_cast<std::size_t>(std::ranges::find(scene.doors, name) - scene.doors.begin());
  if (known == kMaxDoors)
    throw InputError(
        table.where,
        fmt::format("more doors than the limit of {}; those of one name count as one", kMaxDoors));
  if (known == scene.doors.size()) scene.doors.push_back(name);
  return known + 1;
}

Surface read_mirror(const Value& obstacle, const Parameters& parameters, Description& /*scene*/) {
  return {.restitution = read_restitution(obstacle, parameters)};
}

Surface read_door(const Value& obstacle, const Parameters& /*parameters*/, Description& scene) {
  return {.door = door_of(obstacle, scene)};
}

Surface read_diffuse(const Value& obstacle, const Parameters& parameters, Description& /*scene*/) {
  constexpr auto kLaws =
      std::to_array<io::Choice<Law>>({{"cosine", Law::kCosine}, {"uniform", Law::kUniformAngle}});
  Surface surface{.law = chosen_law(obstacle, "law", kLaws)};
  if (const Value* share = obstacle.find("specular")) surface.specular = parameters.share(*share);
  return surface;
}

formula::Formula splitter_formula(const Value& obstacle, const char* key,
                                  const Parameters& parameters) {
  const Value* value = obstacle.find(key);
  if (value == nullptr) return {};
  formula::Formula result = parameters.function(*value, {"phi", "side", "omega"});
  if (formula::stack_depth(result) > kTapeDepth)
    value->fail(fmt::format("is nested deeper than the limit of {} levels", kTapeDepth));
  return result;
}

Surface read_refract(const Value& obstacle, const Parameters& parameters, Description& /*scene*/) {
  constexpr auto kPolarizations =
      std::to_array<io::Choice<Law>>({{"TM", Law::kRefractTm}, {"TE", Law::kRefractTe}});
  Surface surface{.law = chosen_law(obstacle, "polarization", kPolarizations),
                  .transmission = splitter_formula(obstacle, "transmission", parameters),
                  .refraction = splitter_formula(obstacle, "refraction", parameters),
                  .omega = splitter_formula(obstacle, "omega", parameters)};
  if (obstacle.find("index") != nullptr || !surface.has_formulas())
    surface.index = parameters.positive(obstacle.at("index"));
  return surface;
}

/// Past the critical angle a formula may well have no value, which means total reflection.
void check_formulas(const Surface& surface, double omega, const Location& where) {
  constexpr int kAngles = 256;
  for (int step = 0; step < 4 * kAngles; ++step) {
    const int outwards = step / 4;
    const double phi = (step % 2 == 0 ? 1 : -1) * (outwards + 0.5) * kPi / (2 * kAngles);
    const std::array variables{phi, step % 4 < 2 ? 1.0 : -1.0, omega};
    const auto check = [&](const char* key, const formula::Formula& formula, double low,
                           double high, bool may_fail) {
      if (formula.nodes.empty()) return;
      const double value = formula::evaluate(formula, variables);
      if ((value >= low && value <= high) || (std::isnan(value) && may_fail)) return;
      throw InputError(
          where,
          fmt::format("'{}' is {} at phi = {:.3g} and side = {}", key,
                      std::isfinite(value) ? fmt::format("{:.6g}, which is no probability,", value)
                                           : "not finite",
                      phi, variables[1]));
    };
    constexpr double kLargest = std::numeric_limits<double>::max();
    check("transmission", surface.transmission, -1e-9, 1 + 1e-9, outwards > 0);
    check("refraction", surface.refraction, -kLargest, kLargest, outwards > 0);
    check("omega", surface.omega, -kLargest, kLargest, false);
  }
}

struct SurfaceType {
  Surface (*read)(const Value& obstacle, const Parameters& parameters, Description& scene);
  std::vector<std::string> keys;
};

}  // namespace

std::optional<double> read_restitution(const Value& table, const Parameters& parameters) {
  const Value* given = table.find("restitution");
  if (given == nullptr) return std::nullopt;
  return parameters.share(*given);
}

Surface read_surface(const Value& obstacle, std::vector<std::string> other_keys,
                     const Parameters& parameters, Description& scene) {
  static const auto types = std::to_array<io::Choice<SurfaceType>>({
      {"mirror", {read_mirror, {"restitution"}}},
      {"door", {read_door, {"name"}}},
      {"diffuse", {read_diffuse, {"law", "specular"}}},
      {"refract", {read_refract, {"index", "polarization", "transmission", "refraction", "omega"}}},
  });
  const Value* name = obstacle.find("surface");
  const SurfaceType type = name != nullptr ? io::choose("surface", name->text(), types, name->where)
                                           : types.front().meaning;
  other_keys.emplace_back("surface");
  other_keys.append_range(type.keys);
  for (const auto& [other_name, other] : types) {
    for (const std::string& key : other.keys) {
      const Value* stray = obstacle.find(key);
      if (stray != nullptr && !std::ranges::contains(other_keys, key))
        stray->fail(fmt::format("needs surface = \"{}\"", other_name));
    }
  }
  obstacle.allow_only(other_keys);
  return type.read(obstacle, parameters, scene);
}

void check_splitters(const Description& scene) {
  for (std::size_t i = 0; i < scene.obstacles.size(); ++i) {
    const bool is_new = i == 0 || scene.obstacles[i].surface != scene.obstacles[i - 1].surface;
    if (is_new && scene.surface_of(i).has_formulas())
      check_formulas(scene.surface_of(i), scene.omega, scene.place_of(i));
  }
}

void read_openings(const Value& tables, const Parameters& parameters, Description& scene) {
  for (const Value& table : tables.list("written [[door]], in double brackets")) {
    table.allow_only({"name", "arc_length"});
    const Value& stretch = table.at("arc_length");
    const Value::List& ends = stretch.pair("given as [from, to]");
    const Opening opening{parameters.number(ends[0]), parameters.number(ends[1]),
                          door_of(table, scene), stretch.where};
    if (opening.to <= opening.from) stretch.fail("must end after it begins");
    if (scene.openings.size() == kMaxDoors)
      throw InputError(table.where,
                       fmt::format("more [[door]] tables than the limit of {}", kMaxDoors));
    scene.openings.push_back(opening);
  }
}

}  // namespace carom::scene
