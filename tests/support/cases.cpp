#include "tests/support/cases.hpp"

#include <fmt/format.h>

#include "tests/support/temp_folder.hpp"

namespace carom::test {

Json reference_cases(std::string_view file) {
  static const std::map<std::string_view, std::string_view> files{
#include "reference_data.inc"
  };
  return Json::parse(files.at(file)).at("cases");
}

Json reference_case(std::string_view file, std::string_view name) {
  for (const Json& reference : reference_cases(file)) {
    if (reference.at("name") == name) return reference;
  }
  throw std::out_of_range(fmt::format("{} has no case {}", file, name));
}

Scene example(const std::string& path) {
  static const TempFolder folder;
  for (const auto& [name, text] : std::map<std::string, std::string_view>{
#include "examples.inc"
       }) {
    folder.write(name, text);
  }
  return Scene::load(folder.path() / path);
}

Scene scene_of(const Json& reference) {
  std::string text = fmt::format("[particle]\nomega = {}\n", reference.at("omega").dump());
  if (const Json& periodic = reference.at("periodic"); !periodic.is_null())
    text += fmt::format("[table]\nlattice = {}\n", periodic.at("lattice").dump());
  for (const Json& obstacle : reference.at("obstacles")) {
    text += "[[obstacle]]\n";
    for (const auto& [key, value] : obstacle.items()) {
      text += key == "door" ? "surface = 'door'\n" : fmt::format("{} = {}\n", key, value.dump());
    }
  }
  return Scene::parse(text, reference.at("name"));
}

}  // namespace carom::test
