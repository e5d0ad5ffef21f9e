#include "carom/scene.hpp"

#include <algorithm>
#include <filesystem>
#include <iomanip>
#include <sstream>
#include <system_error>
#include <utility>

#include "host/io/file.hpp"
#include "host/io/suggest.hpp"
#include "host/io/text.hpp"
#include "host/scene/document.hpp"
#include "host/scene/drawings.hpp"
#include "host/scene/limits.hpp"
#include "host/scene/toml.hpp"

namespace carom {
namespace {

scene::Document read_document(std::string text, std::string name, std::filesystem::path folder) {
  io::check_size(text.size(), scene::kMaxFileBytes, name);
  scene::Value root = scene::parse_toml(io::as_text(text, name), name);
  scene::expand_drawings(root, folder);
  return {std::move(name), std::move(text), std::move(folder), std::move(root)};
}

bool is_missing(const std::filesystem::path& path) {
  std::error_code left_to_reading;
  return status(path, left_to_reading).type() == std::filesystem::file_type::not_found;
}

}  // namespace

Scene::Scene(scene::Document document)
    : document_(std::make_shared<const scene::Document>(std::move(document))) {}

Scene Scene::load(const std::string& name_or_path) {
  // Built-in names come first, or the output of `--out stadium` would hide the stadium.
  std::vector<std::string> names;
  for (const BuiltinScene& builtin : builtin_scenes()) {
    if (builtin.name == name_or_path) return parse(std::string(builtin.text), name_or_path);
    names.emplace_back(builtin.name);
  }

  const std::filesystem::path path = name_or_path;
  if (is_missing(path) && !path.has_parent_path()) {
    throw InputError("no file or built-in scene is named '" + name_or_path + "'" +
                     io::did_you_mean(path.stem().string(), names));
  }
  if (io::lower_case(path.extension().string()) == ".dxf") {
    std::ostringstream text;
    text << "[[obstacle]]\ntype = \"dxf\"\nfile = " << std::quoted(name_or_path) << "\n";
    return parse(text.str(), name_or_path);
  }
  return Scene(
      read_document(io::read_file(path, scene::kMaxFileBytes), name_or_path, path.parent_path()));
}

Scene Scene::parse(std::string text, std::string name) {
  return Scene(read_document(std::move(text), std::move(name), {}));
}

void Scene::set(const std::string& parameter, const std::string& formula) {
  replace(parameter, formula);
}

void Scene::set(const std::string& parameter, double value) { replace(parameter, value); }

const std::string& Scene::text() const { return document_->text; }

void Scene::replace(const std::string& parameter, Setting setting) {
  std::vector<std::string> known;
  for (const scene::Value& definition : document_->parameters()) known.push_back(definition.key);
  if (!std::ranges::contains(known, parameter))
    throw InputError({document_->name}, io::unknown("parameter", parameter, known));
  settings_[parameter] = std::move(setting);
}

}  // namespace carom
