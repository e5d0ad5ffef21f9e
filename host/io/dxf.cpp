#include "host/io/dxf.hpp"

#include <dl_creationadapter.h>
#include <dl_dxf.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <span>
#include <sstream>
#include <utility>

#include "carom/error.hpp"
#include "host/io/cells.hpp"
#include "host/io/file.hpp"
#include "host/io/text.hpp"

// dxflib reads a damaged number as zero, and passes over entities that it does not know. So it is
// handed one checked entity at a time.

namespace carom::io {
namespace {

using std::numbers::pi;

// Group codes.
constexpr int kType = 0, kName = 2, kLayer = 8, kX = 10, kSpace = 67, kVertices = 90;
constexpr int kOwnData = 101, kComment = 999;
// Flags of a polyline.
constexpr int kClosed = 1, kSpline = 4, kInSpace = 8, kMeshes = 16 | 64;

constexpr std::array<std::string_view, 6> kKnownTypes{"LINE",    "ARC",        "CIRCLE",
                                                      "ELLIPSE", "LWPOLYLINE", "POLYLINE"};
/// Some programs write a full turn with six digits.
constexpr double kTurnRounding = 1e-5;
constexpr double kFlatness = 1e-9;

struct Group {
  int code;
  std::string_view value;
  std::size_t line;
};
using Groups = std::span<const Group>;

class Shapes final : public DL_CreationAdapter {
 public:
  decltype(DxfEntity::shape) result() { return is_flat_ ? shape_ : std::monostate{}; }

  void addLine(const DL_LineData& line) override {
    shape_ = DxfPolyline{{{{line.x1, line.y1}}, {{line.x2, line.y2}}}};
    is_flat_ =
        std::abs(line.z2 - line.z1) <= kFlatness * std::hypot(line.x2 - line.x1, line.y2 - line.y1);
  }

  void addCircle(const DL_CircleData& circle) override {
    shape_ = DxfArc{{facing() * circle.cx, circle.cy}, circle.radius, 0, 2 * pi, true};
  }

  void addArc(const DL_ArcData& arc) override {
    const double sweep = within_turn(arc.angle2 - arc.angle1, 360);
    const double from = facing() > 0 ? arc.angle1 : 180 - arc.angle2;
    shape_ = DxfArc{{facing() * arc.cx, arc.cy},
                    arc.radius,
                    from / 180 * pi,
                    sweep / 180 * pi,
                    std::abs(std::remainder(sweep, 360)) < 1e-11};
  }

  void addEllipse(const DL_EllipseData& ellipse) override {
    const Vec2<double> major{ellipse.mx, ellipse.my};
    const double span = ellipse.angle2 - ellipse.angle1;
    shape_ = DxfEllipse{{ellipse.cx, ellipse.cy},
                        major,
                        facing() * ellipse.ratio * left_of(major),
                        ellipse.angle1,
                        within_turn(span, 2 * pi),
                        span == 0 || std::abs(span - 2 * pi) < kTurnRounding};
  }

  void addPolyline(const DL_PolylineData& polyline) override {
    shape_ = DxfPolyline{.is_closed = (polyline.flags & kClosed) != 0};
    mirror_ = (polyline.flags & kInSpace) != 0 ? 1 : facing();
    is_flat_ = is_flat_ && (polyline.flags & (kSpline | kMeshes)) == 0;
  }

  void addVertex(const DL_VertexData& vertex) override {
    auto& vertices = std::get<DxfPolyline>(shape_).vertices;
    vertices.push_back({{mirror_ * vertex.x, vertex.y}, mirror_ * vertex.bulge});
    if (vertices.size() == 1) height_ = vertex.z;
    is_flat_ = is_flat_ && std::abs(vertex.z - height_) <=
                               kFlatness * length(vertices.back().place - vertices.front().place);
  }

 private:
  static double within_turn(double angle, double turn) {
    const double rest = std::fmod(angle, turn);
    return rest > 0 ? rest : rest + turn;
  }

  /// −1 for an entity that is seen from below, as mirroring leaves it.
  double facing() {
    const double* normal = getExtrusion()->getDirection();
    is_flat_ = std::hypot(normal[0], normal[1]) <= kFlatness * std::abs(normal[2]);
    return normal[2] < 0 ? -1 : 1;
  }

  decltype(DxfEntity::shape) shape_;
  bool is_flat_ = true;
  double mirror_ = 1, height_ = 0;
};

template <class Visit>
void for_each_group_of_entities(std::string_view text, const std::string& source, Visit visit) {
  const auto next_line = [&text] {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return trim(line.substr(0, line.find('\r')));
  };
  bool follows_section = false;
  bool is_in_entities = false;
  for (std::size_t line = 1; !text.empty(); line += 2) {
    const std::string_view word = next_line();
    const std::optional<double> code = parse_finite(word);
    if (!code || *code != std::floor(*code) || std::abs(*code) > 2000)
      throw InputError({source, line},
                       fmt::format("expected a DXF group code, but found '{}'", excerpt(word)));
    Group group{static_cast<int>(*code), next_line(), line + 1};
    if (group.code == kComment) continue;
    if (is_in_entities && group.code == kType && group.value == "ENDSEC") return;
    if (is_in_entities) visit(group);
    is_in_entities =
        is_in_entities || (follows_section && group.code == kName && group.value == "ENTITIES");
    follows_section = group.code == kType && group.value == "SECTION";
  }
  throw InputError({source}, is_in_entities ? "is cut short" : "has no section of ENTITIES");
}

/// They are counted before they are stored.
std::vector<Group> groups_of_entities(std::string_view text, const std::string& source,
                                      std::size_t max_entities) {
  std::size_t entities = 0;
  std::size_t vertices = 0;
  for_each_group_of_entities(text, source, [&](const Group& group) {
    if ((group.code == kType && ++entities > max_entities) ||
        (group.code == kX && ++vertices > max_entities)) {
      throw InputError({source, group.line},
                       fmt::format("more entities or vertices than the limit of {}", max_entities));
    }
  });
  std::vector<Group> groups;
  for_each_group_of_entities(text, source, [&](const Group& group) { groups.push_back(group); });
  return groups;
}

const Group* find(Groups groups, int code) {
  const auto found = std::ranges::find(groups, code, &Group::code);
  return found == groups.end() ? nullptr : &*found;
}

bool is_geometry(int code) { return (code >= kX && code < 100) || (code >= 210 && code <= 230); }

decltype(DxfEntity::shape) shape_of(Groups entity, const std::string& source) {
  const auto vertices = std::ranges::count(entity, kX, &Group::code);
  std::stringstream checked;
  for (const auto& [code, value, line] : entity) {
    if (code == kOwnData) break;
    if (code == kType) checked << "0\n" << value << '\n';
    if (!is_geometry(code)) continue;
    // Some programs write decimal commas.
    const std::optional<double> number = parse_cell(value, ';');
    if (!number)
      throw InputError({source, line}, fmt::format("'{}' is not a finite number", excerpt(value)));
    if (code == kVertices && number != vertices)
      throw InputError({source, line},
                       fmt::format("this polyline does not have {} vertices", *number));
    checked << fmt::format("{}\n{}\n", code, *number);
  }
  checked << "0\nEOF\n";
  Shapes shapes;
  DL_Dxf().in(checked, &shapes);
  return shapes.result();
}

}  // namespace

std::vector<DxfEntity> parse_dxf(std::string_view bytes, const std::string& source,
                                 std::size_t max_entities) {
  if (bytes.starts_with("AutoCAD Binary DXF") || bytes.starts_with("AC10"))
    throw InputError({source}, "is binary; save it as an ASCII DXF");
  const std::vector<Group> groups =
      groups_of_entities(as_text(bytes, source), source, max_entities);
  if (!groups.empty() && groups.front().code != kType)
    throw InputError({source, groups.front().line}, "expected the type of an entity, with code 0");
  std::vector<DxfEntity> entities;
  for (auto first = groups.begin(); first != groups.end();) {
    const bool has_vertices = first->value == "POLYLINE";
    const auto last = std::find_if(first + 1, groups.end(), [&](const Group& group) {
      return group.code == kType && group.value != "SEQEND" &&
             (!has_vertices || group.value != "VERTEX");
    });
    const Groups entity(std::exchange(first, last), last);
    if (const Group* space = find(entity, kSpace); space != nullptr && space->value == "1")
      continue;
    const Group* layer = find(entity, kLayer);
    DxfEntity& added = entities.emplace_back(
        DxfEntity{std::string(entity[0].value), std::string(layer != nullptr ? layer->value : "0"),
                  entity[0].line});
    if (std::ranges::contains(kKnownTypes, added.type)) added.shape = shape_of(entity, source);
  }
  return entities;
}

}  // namespace carom::io
