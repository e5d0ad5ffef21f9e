#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/io/columns.hpp"
#include "host/scene/limits.hpp"
#include "host/scene/world.hpp"

namespace carom::scene {
namespace {

using Range = spheres::Range<Number>;
using Recipe = spheres::Recipe<Number>;

void refuse_both(const Value& table, std::initializer_list<const char*> keys, const char* what) {
  const Value* first = nullptr;
  for (const char* key : keys) {
    const Value* given = table.find(key);
    if (given != nullptr && first != nullptr)
      given->fail(fmt::format("and '{}' both give the {}; keep one", first->key, what));
    if (given != nullptr) first = given;
  }
}

/// A number, or [least, most].
Range range_of(const Value& value, const Parameters& parameters, decltype(number_of)* read) {
  if (!value.is<Value::List>()) {
    const Number number = read(value, parameters);
    return {number, number};
  }
  const Value::List& ends = value.pair("a number, or a range [least, most]");
  const Range range{read(ends[0], parameters), read(ends[1], parameters)};
  if (range.low.value > range.high.value) value.fail("must go from the least to the most");
  return range;
}

/// A vector, each part of which may be a range.
void read_vector(const Value& value, const Parameters& parameters, World& world, Range* parts) {
  std::ranges::transform(world.parts_of(value), parts,
                         [&](const Value& part) { return range_of(part, parameters, number_of); });
}

double checked_colour(double colour, const Location& where) {
  if (colour != std::floor(colour) || std::abs(colour) > 1e15)
    throw InputError(where, fmt::format("a colour is a whole number within ±1e15, not {}", colour));
  return colour;
}

Recipe recipe_of(const Value& table, const Parameters& parameters, World& world) {
  refuse_both(table, {"file", "velocity", "speed", "temperature"}, "velocity");
  refuse_both(table, {"file", "position"}, "position");
  refuse_both(table, {"file", "count"}, "number of balls");
  refuse_both(table, {"mass", "density"}, "mass");
  Recipe recipe{.mass = {{1}, {1}}, .colour = {NAN}};
  if (const Value* position = table.find("position")) {
    read_vector(*position, parameters, world, recipe.position);
  } else if (table.find("file") == nullptr) {
    recipe.is_anywhere.value = 1;
  }
  if (const Value* velocity = table.find("velocity"))
    read_vector(*velocity, parameters, world, recipe.velocity);
  if (const Value* speed = table.find("speed")) {
    recipe.speed = range_of(*speed, parameters, number_of);
    if (recipe.speed.low.value < 0) speed->fail("cannot be negative");
  }
  if (const Value* temperature = table.find("temperature"))
    recipe.temperature = positive_of(*temperature, parameters);
  if (table.find("file") == nullptr || table.find("radius") != nullptr)
    recipe.radius = range_of(table.at("radius"), parameters, positive_of);
  if (const Value* mass = table.find("mass"))
    recipe.mass = range_of(*mass, parameters, positive_of);
  if (const Value* density = table.find("density"))
    recipe.density = positive_of(*density, parameters);
  if (const Value* colour = table.find("colour"))
    recipe.colour.value = checked_colour(parameters.number(*colour), colour->where);
  return recipe;
}

/// A ball with no colour of its own has its index for one.
void add(World& world, Recipe recipe, const Location& where) {
  if (world.balls.size() == spheres::kMostBalls)
    throw InputError(where, fmt::format("more balls than the limit of {}", spheres::kMostBalls));
  if (std::isnan(recipe.colour.value))
    recipe.colour.value = static_cast<double>(world.balls.size());
  world.balls.push_back({recipe, where});
}

void set_column(Recipe& recipe, const std::string& name, double value, const Location& where) {
  const Number number{checked_magnitude(value, name, where)};
  if (name == "colour") {
    recipe.colour.value = checked_colour(value, where);
  } else if (name == "radius" || name == "mass") {
    if (value <= 0)
      throw InputError(where, fmt::format("the {} must be positive, but is {}", name, value));
    (name == "mass" ? recipe.mass : recipe.radius) = {number, number};
  } else {
    (name.front() == 'v' ? recipe.velocity : recipe.position)[name.back() - 'x'] = {number, number};
  }
}

/// A key of the table takes the place of a column.
void read_file(const Value& table, const Context& context, const Recipe& common, World& world) {
  const auto lacks = [&](const char* key) { return table.find(key) == nullptr; };
  std::vector<std::string> names{"x", "y", "z", "vx", "vy", "vz"};
  std::vector<std::string> optional;
  if (world.dimensions != 3) {
    names = {"x", "y", "vx", "vy"};
    optional = {"z", "vz"};
  }
  if (lacks("radius")) names.emplace_back("radius");
  if (lacks("mass") && lacks("density")) optional.emplace_back("mass");
  if (lacks("colour")) optional.emplace_back("colour");

  const io::Rows rows = io::read_columns(context.folder / table.at("file").text(), names,
                                         {kMaxFileBytes, spheres::kMostBalls}, optional);
  names.append_range(rows.extras);
  const auto depth = std::ranges::count(names, "z");
  if (depth != std::ranges::count(names, "vz"))
    throw InputError({rows.source}, "has only one of the columns z and vz");
  world.set_dimensions(2 + static_cast<int>(depth), {rows.source});
  for (std::size_t row = 0; row < rows.size(); ++row) {
    Recipe recipe = common;
    const Location where = rows.where(row);
    for (std::size_t i = 0; i < names.size(); ++i)
      set_column(recipe, names[i], rows.values[row * rows.width + i], where);
    add(world, recipe, where);
  }
}

}  // namespace

void read_balls(const Value& table, const Context& context, World& world) {
  static const std::vector<std::string> keys{"position", "velocity", "radius", "mass",
                                             "colour",   "count",    "speed",  "temperature",
                                             "density",  "file"};
  table.allow_only(keys);
  const Recipe recipe = recipe_of(table, context.parameters, world);
  if (const Value* file = table.find("file")) {
    try {
      read_file(table, context, recipe, world);
      return;
    } catch (const InputError& error) {
      throw InputError(file->where, error.what());
    }
  }
  const Value* given = table.find("count");
  const int count = given != nullptr ? context.parameters.whole(*given, 0, spheres::kMostBalls) : 1;
  for (int i = 0; i < count; ++i) add(world, recipe, table.where);
}

}  // namespace carom::scene
