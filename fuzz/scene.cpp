#include "carom/scene.hpp"

#include <algorithm>
#include <array>
#include <random>

#include "fuzz/target.hpp"
#include "host/engine/job.hpp"
#include "host/io/file.hpp"
#include "host/scene/toml.hpp"
#include "tests/support/temp_folder.hpp"

namespace carom::fuzz {
namespace {

/// Scenes name files. They get a folder of their own, and may name nothing outside it.
void enter_own_folder() {
  static const test::TempFolder folder;
  if (!is_empty(folder.path())) return;
  folder.write("points.csv", "x,y,r,vx,vy\n0,0,0.1,1,0\n1,0,0.2,0,1\n0,1,0.1,-1,1\n");
  folder.write("disk.dxf", "0\nSECTION\n2\nENTITIES\n0\nCIRCLE\n10\n0\n20\n0\n40\n3\n0\nENDSEC\n");
  current_path(folder.path());
}

bool names_other_folder(const scene::Value& value) {
  if (const auto* text = std::get_if<std::string>(&value.content))
    return (value.key == "file" || value.key == "starts") && text->contains('/');
  if (value.is<scene::Value::Table>())
    return std::ranges::any_of(value.entries(), names_other_folder);
  const auto* list = std::get_if<scene::Value::List>(&value.content);
  return list != nullptr && std::ranges::any_of(*list, names_other_folder);
}

/// A scene within the limits may take minutes to lay out under the sanitizers.
bool is_small(const scene::Description& scene) {
  constexpr std::size_t kMostPieces = 500;
  return std::ranges::none_of(scene.obstacles, [](const scene::Obstacle& obstacle) {
    return obstacle.pieces() > kMostPieces;
  });
}

/// Changes a number or adds a seed's line. Most changes of bytes end at the TOML parser.
void change_meaning(std::string& text, std::minstd_rand& random) {
  constexpr std::array kNumbers{"0",     "-1",   "1",      "2",     "0.5",
                                "3",     "1e-3", "1e3",    "1e-9",  "1e9",
                                "1e-16", "1e20", "1e-100", "1e100", "-1e100",
                                "1e-50", "1e50", "nan",    "inf",   "0.999999999999"};
  static const std::vector<std::string> others = seeds();
  const std::size_t place = random() % (text.size() + 1);
  if (random() % 3 == 0) {
    const std::string& other = others[random() % others.size()];
    const std::size_t first = other.rfind('\n', random() % other.size()) + 1;
    const std::size_t last = other.find(random() % 2 == 0 ? "\n" : "\n[", first);
    text.insert(text.rfind('\n', place) + 1, other.substr(first, last - first) + '\n');
  } else if (const std::size_t first = text.find_first_of("0123456789", place);
             first != std::string::npos) {
    text.replace(first, text.find_first_not_of("0123456789.e", first) - first,
                 kNumbers.at(random() % kNumbers.size()));
  }
}

}  // namespace

std::vector<std::string> seeds() {
  std::vector<std::string> texts{
      "[[obstacle]]\ntype = 'dxf'\nfile = 'disk.dxf'\nlayers = { 0 = 'diffuse' }\n"
      "[[obstacle]]\ntype = 'circle'\nfile = 'points.csv'\n",
      "[[obstacle]]\ntype = 'polygon'\nfile = 'points.csv'\n[[door]]\narc_length = [0.1, 0.2]\n"
      "[run]\nstarts = 'grid:4x4'\nregion = 'disk:0,0,1'\nbins = [4, 4]\n",
      "[[obstacle]]\ntype = 'parametric'\nx = '2*cos(s)'\ny = 'sin(s)^3'\nrange = [0, '2*pi']\n"
      "[particle]\nomega = 1\n[run]\nstart = [0, 0, 1, 1]\nprecision = 'f32'\n",
      "[[ball]]\nfile = 'points.csv'\n[run]\ntime = 1\n"};
  for (const BuiltinScene& scene : builtin_scenes()) texts.emplace_back(scene.text);
  return texts;
}

void read(std::string_view bytes) {
  enter_own_folder();
  if (names_other_folder(scene::parse_toml(io::as_text(bytes, "scene"), "scene"))) return;
  const Scene scene = Scene::parse(std::string(bytes));
  if (is_small(scene::describe(scene))) require(engine::Job(scene, {}).members > 0);
}

}  // namespace carom::fuzz

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
  std::minstd_rand random(seed);
  if (random() % 3 == 0) return LLVMFuzzerMutate(data, size, room);
  std::string text(data, data + size);
  carom::fuzz::change_meaning(text, random);
  return text.copy(reinterpret_cast<char*>(data), room);
}
// NOLINTEND(readability-identifier-naming)
