#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace carom {

class Scene;

namespace scene {
struct Description;
struct Document;
Description describe(const Scene& scene);
}  // namespace scene

/// A table and its parameters, in the format of docs/scenes.md. Copies are cheap and independent.
///
/// Reading a scene checks its TOML syntax. Its keys and values are checked when it is used, since
/// they depend on the parameters. Both throw InputError.
class Scene {
 public:
  /// The built-in scene of that name, or else the TOML or DXF file at that path.
  static Scene load(const std::string& name_or_path);
  /// `name` stands for the file in messages. Paths in the text are relative to the working folder.
  static Scene parse(std::string text, std::string name = "scene");

  /// Replaces one of the scene's parameters. The formula may use the others.
  void set(const std::string& parameter, const std::string& formula);
  void set(const std::string& parameter, double value);

  /// The TOML as it was read, without the changes made by set.
  const std::string& text() const;

 private:
  using Setting = std::variant<double, std::string>;

  explicit Scene(scene::Document document);
  void replace(const std::string& parameter, Setting setting);

  friend scene::Description scene::describe(const Scene& scene);

  std::shared_ptr<const scene::Document> document_;
  std::map<std::string, Setting> settings_;
};

struct BuiltinScene {
  std::string_view name, summary, text;
};

/// The scenes compiled into the program, in alphabetical order.
std::vector<BuiltinScene> builtin_scenes();

}  // namespace carom
