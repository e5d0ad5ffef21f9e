#include "host/scene/drawings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <regex>
#include <utility>

#include "host/io/dxf.hpp"
#include "host/io/file.hpp"
#include "host/io/text.hpp"
#include "host/scene/limits.hpp"

namespace carom::scene {
namespace {

using Point = Vec2<double>;

/// A smaller bulge stays nearer to its chord than ends must be to join.
constexpr double kLeastBulge = 1e-9;

/// Writes the obstacles of one entity, as a user would.
class ObstacleWriter {
 public:
  ObstacleWriter(Location where, const Value::List& surface, Value::List& obstacles)
      : where_(std::move(where)), surface_(surface), obstacles_(obstacles) {}

  void operator()(std::monostate /*none*/) const {}

  void operator()(const io::DxfArc& arc) const {
    Value::List keys{pair("center", arc.center), {"radius", where_, arc.radius}};
    if (!arc.is_whole) keys.push_back(pair("angles", {arc.from, arc.from + arc.sweep}));
    add(arc.is_whole ? "circle" : "arc", keys);
  }

  void operator()(const io::DxfEllipse& ellipse) const {
    const auto& [center, major, minor, from, sweep, is_whole] = ellipse;
    const auto along = [&](const char* key, double cosine, double sine) -> Value {
      return {key, where_, fmt::format("{}*cos(s) + {}*sin(s)", cosine, sine)};
    };
    if (is_whole) {
      add("ellipse", {pair("center", center),
                      pair("semi_axes", {length(major), length(minor)}),
                      {"angle", where_, std::atan2(major.y, major.x)}});
    } else {
      add("parametric", {pair("center", center), along("x", major.x, minor.x),
                         along("y", major.y, minor.y), pair("range", {from, from + sweep})});
    }
  }

  void operator()(const io::DxfPolyline& polyline) const {
    const auto& vertices = polyline.vertices;
    for (std::size_t i = 0; i + (polyline.is_closed ? 0 : 1) < vertices.size(); ++i) {
      const auto [from, bulge] = vertices[i];
      const Point to = vertices[(i + 1) % vertices.size()].place;
      if (from == to) continue;
      if (std::abs(bulge) < kLeastBulge) {
        add("segment", {pair("from", from), pair("to", to)});
        continue;
      }
      const Point center = fma((1 / bulge - bulge) / 4, left_of(to - from), (from + to) / 2.0);
      const Point first = (bulge > 0 ? from : to) - center;
      (*this)(io::DxfArc{center, length(first), std::atan2(first.y, first.x),
                         4 * std::atan(std::abs(bulge))});
    }
  }

 private:
  Value pair(const char* key, const Point& point) const {
    return {key, where_, Value::List{{key, where_, point.x}, {key, where_, point.y}}};
  }

  void add(const char* type, Value::List keys) const {
    keys.push_back({"type", where_, std::string(type)});
    keys.append_range(surface_);
    obstacles_.push_back({"obstacle", where_, Value::Table{std::move(keys)}});
  }

  Location where_;
  const Value::List& surface_;
  Value::List& obstacles_;
};

/// Layers and types of entities are the same in any letter case.
bool is_same(std::string_view a, std::string_view b) {
  return io::lower_case(a) == io::lower_case(b);
}

/// The keys that a word in a layer's name stands for, as in "left door" or "refract 1.5".
std::optional<Value::List> surface_in_name(const std::string& layer, const Location& where) {
  static const std::regex pattern(
      "(?:^|[^a-z])(door|diffuse|mirror|refract)(?:s|ing|ive)?(?![a-z])[^0-9.]*([0-9]*[.]?[0-9]+"
      "$)?");
  const std::string name = io::lower_case(layer.substr(0, 255));
  std::smatch match;
  if (!std::regex_search(name, match, pattern)) return std::nullopt;
  Value::List keys{{"surface", where, match.str(1)}};
  if (match[1] == "door") keys.push_back({"name", where, layer});
  if (match[1] != "refract") return keys;
  if (!match[2].matched)
    throw InputError(where,
                     fmt::format("the layer '{}' needs an index, as in 'refract 1.5'", layer));
  keys.push_back({"index", where, match.str(2)});
  return keys;
}

/// By the table's `layers`, or else by the layer's name, or else by the table's own keys.
Value::List surface_of(const Value& table, const std::string& layer, const Location& where) {
  std::optional<Value::List> keys;
  if (const Value* layers = table.find("layers")) {
    for (const Value& entry : layers->entries()) {
      if (!is_same(entry.key, layer)) continue;
      if (entry.is<std::string>()) {
        keys.emplace().push_back({"surface", entry.where, entry.text()});
      } else {
        keys = entry.entries();
      }
      const auto is_a_door = [](const Value& key) {
        return key.key == "surface" && key.text() == "door";
      };
      if (std::ranges::any_of(*keys, is_a_door) &&
          !std::ranges::contains(*keys, "name", &Value::key))
        keys->push_back({"name", entry.where, layer});
    }
  }
  if (!keys) keys = surface_in_name(layer, where);
  Value::List all = keys.value_or(Value::List{});
  for (const Value& key : table.entries()) {
    const bool is_of_the_file =
        key.key == "type" || key.key == "file" || key.key == "layers" || key.key == "ignore";
    if (key.key == "loose" || (!keys && !is_of_the_file)) all.push_back(key);
  }
  return all;
}

void leave_out_ignored(const Value& table, std::vector<io::DxfEntity>& entities) {
  if (const Value* layers = table.find("layers")) {
    for (const Value& layer : layers->entries()) {
      if (std::ranges::none_of(
              entities, [&](const auto& entity) { return is_same(entity.layer, layer.key); }))
        layer.fail("is not a layer with anything on it");
    }
  }
  const Value* ignored = table.find("ignore");
  if (ignored == nullptr) return;
  for (const Value& name : ignored->list("a list of layers, or of types of entities")) {
    std::erase_if(entities, [&](const io::DxfEntity& entity) {
      return is_same(entity.layer, name.text()) || is_same(entity.type, name.text());
    });
  }
}

void refuse_unknown(const std::vector<io::DxfEntity>& entities, const std::string& source) {
  constexpr std::size_t kMostNamed = 12;
  std::map<std::string, std::size_t> first_lines;
  for (const io::DxfEntity& entity : entities) {
    if (entity.shape.index() == 0)
      first_lines.emplace(
          fmt::format("{} on layer '{}'", io::excerpt(entity.type), io::excerpt(entity.layer)),
          entity.line);
  }
  if (first_lines.empty()) return;
  std::vector<std::string> kinds;
  for (const auto& [kind, line] : first_lines)
    if (kinds.size() < kMostNamed) kinds.push_back(fmt::format("{} (line {})", kind, line));
  if (kinds.size() < first_lines.size()) kinds.emplace_back("and more");
  throw InputError(
      {source},
      fmt::format(
          "cannot use {}: walls are lines, arcs, circles, ellipses and polylines that lie flat. "
          "Explode or delete the rest, or name its layers or types in the obstacle's 'ignore'",
          io::comma_list(kinds)));
}

void add_drawing(const Value& table, const std::filesystem::path& folder, Value::List& obstacles) {
  const std::string source = (folder / table.at("file").text()).string();
  std::vector<io::DxfEntity> entities =
      io::parse_dxf(io::read_file(source, kMaxFileBytes), source, kMaxPieces);
  leave_out_ignored(table, entities);
  refuse_unknown(entities, source);
  if (entities.empty()) throw InputError({source}, "has no walls");
  std::map<std::string, Value::List> surfaces;
  for (const io::DxfEntity& entity : entities) {
    const Location where{source, entity.line};
    const auto [known, is_new] = surfaces.try_emplace(io::lower_case(entity.layer));
    if (is_new) known->second = surface_of(table, entity.layer, where);
    std::visit(ObstacleWriter(where, known->second, obstacles), entity.shape);
    if (obstacles.size() > kMaxPieces)
      throw InputError(where, fmt::format("more pieces than the limit of {}", kMaxPieces));
  }
}

bool is_a_drawing(const Value& obstacle) {
  const Value* type = obstacle.is<Value::Table>() ? obstacle.find("type") : nullptr;
  return type != nullptr && type->is<std::string>() && type->text() == "dxf";
}

}  // namespace

void expand_drawings(Value& root, const std::filesystem::path& folder) {
  for (Value& entry : std::get<Value::Table>(root.content).entries) {
    auto* tables = entry.key == "obstacle" ? std::get_if<Value::List>(&entry.content) : nullptr;
    if (tables == nullptr || std::ranges::none_of(*tables, is_a_drawing)) continue;
    for (Value& table : std::exchange(*tables, {})) {
      if (is_a_drawing(table)) {
        add_drawing(table, folder, *tables);
      } else {
        tables->push_back(std::move(table));
      }
    }
  }
}

}  // namespace carom::scene
