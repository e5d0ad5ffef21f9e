#include "tests/support/expect_error.hpp"
#include "tests/support/trees.hpp"
#include "tests/support/worlds.hpp"

namespace carom::test {
namespace {

TEST(TreeInput, RefusesBadScenes) {
  for (const auto& [keys, message] : std::vector<std::pair<std::string, const char*>>{
           {"levels = 11", "from 1 to 10"},
           {"levels = 2.5", "whole number"},
           {"branch_angles = []", "at least one angle"},
           {"levels = 10\nbranch_angles = [1, 2, 3, 4]", "349525 nodes; the limit is 131072"},
           {"scale = 0", "must be positive"},
           {"scale = 1e-9", "differ too much"},
           {"wavelength = 0", "at least 1 step"},
           {"wavelength = [9, 8]", "from low to high"},
           {"warm_up = 1", "below 1"},
           {"wavelenght = 9", "did you mean 'wavelength'"},
           {circle({0, 0}, 1), "no use in a scene with a [tree]"},
           {"[objective]\nloss = 'x'", "which node"},
           {"[objective]\nloss = 'x[31]'", "0 to 30"}}) {
    EXPECT_INPUT_ERROR(run(tree_with(keys)), message);
  }
}

TEST(TreeInput, RefusesOptionsThatDoNotApply) {
  for (const auto& [words, message] : {std::pair{"collisions=5", "give --steps"},
                                       {"start=0,0,1,1", "starts at rest"},
                                       {"starts=grid:4x4", "needs a range"},
                                       {"observe=escape", "does not apply to trees"},
                                       {"nodes=TLLLLL", "its nodes are T to TRRRR"},
                                       {"nodes=Tb2", "no node 'Tb2'"},
                                       {"observe=section steps=799", "one whole cycle"},
                                       {"window=x=2:1", "from low to high"},
                                       {"window=z=1:2", "unknown quantity"}}) {
    EXPECT_INPUT_ERROR(run(tree_with(""), options(words)), message);
  }
  EXPECT_INPUT_ERROR(portion(tree_with(""), options("window=x=0:1")), "two quantities");
  EXPECT_INPUT_ERROR(portion(tree_with(""), options("nodes=T,TL")), "one node");
  EXPECT_INPUT_ERROR(states(tree_with(""), "every=1 steps=1e7"), "over 1e7 rows");
  EXPECT_INPUT_ERROR(run(Scene::load("stadium"), options("nodes=T")), "is for trees");
  EXPECT_INPUT_ERROR(run(Scene::load("stadium"), options("observe=period")), "is for trees");
}

}  // namespace
}  // namespace carom::test
