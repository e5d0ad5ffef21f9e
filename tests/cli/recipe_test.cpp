#include <gmock/gmock.h>

#include <map>
#include <regex>

#include "tests/support/shell.hpp"

namespace carom::test {
namespace {

/// A section of docs/studies.md that has commands.
struct Recipe {
  std::string title, text;
  std::vector<std::string> commands;
};

std::vector<Recipe> recipes() {
  static const std::map<std::string_view, const char*> pages{
#include "study_page.inc"
  };
  std::vector<Recipe> all{{}};
  std::istringstream page(pages.at("studies.md"));
  for (std::string line; std::getline(page, line);) {
    if (line.starts_with("## "))
      all.push_back({std::regex_replace(line, std::regex("[^A-Za-z]"), "")});
    if (line.starts_with("carom ")) all.back().commands.push_back(line);
    all.back().text += line + '\n';
  }
  std::erase_if(all, [](const Recipe& recipe) { return recipe.commands.empty(); });
  return all;
}

std::string made_small(const std::string& command) {
  return std::regex_replace(std::regex_replace(command, std::regex(R"(-n \S+)"), "-n 1000"),
                            std::regex(R"(grid:\S+)"), "grid:20x20");
}

class Recipes : public ::testing::TestWithParam<Recipe> {};

TEST_P(Recipes, RunAndGiveWhatTheirTablesName) {
  const TempFolder folder;
  std::string seen;
  for (const std::string& command : GetParam().commands) {
    const Finished finished = shell(made_small(command), folder);
    EXPECT_EQ(finished.status, 0) << command << ": " << finished.err;
    seen += finished.out;
  }
  seen += shell("find .", folder).out;

  const std::string& text = GetParam().text;
  const std::regex first_cell(R"(\n\| `([a-z_.]+)`)");
  for (std::sregex_iterator name(text.begin(), text.end(), first_cell), end; name != end; ++name)
    EXPECT_THAT(seen, ::testing::HasSubstr(name->str(1)));
}

INSTANTIATE_TEST_SUITE_P(Docs, Recipes, ::testing::ValuesIn(recipes()),
                         [](const auto& test) { return test.param.title; });

}  // namespace
}  // namespace carom::test
