#include <algorithm>
#include <array>
#include <utility>

#include "carom/scene.hpp"

namespace carom {
namespace {

constexpr auto kFiles = std::to_array<std::pair<std::string_view, std::string_view>>({
#include "scenes.inc"
});

}  // namespace

std::vector<BuiltinScene> builtin_scenes() {
  constexpr std::string_view kCommentMark = "# ";
  std::vector<BuiltinScene> scenes;
  for (const auto& [file, text] : kFiles) {
    const std::string_view first_line = text.substr(0, text.find('\n'));
    scenes.push_back({.name = file.substr(0, file.rfind('.')),
                      .summary = first_line.substr(kCommentMark.size()),
                      .text = text});
  }
  std::ranges::sort(scenes, {}, &BuiltinScene::name);
  return scenes;
}

}  // namespace carom
