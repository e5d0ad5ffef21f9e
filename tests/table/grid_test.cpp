#include <gtest/gtest.h>

#include "host/engine/job.hpp"
#include "host/table/edges.hpp"
#include "kernels/cpu/cpu_backend.hpp"
#include "tests/support/expect_error.hpp"
#include "tests/support/hard_tables.hpp"
#include "tests/support/scenes.hpp"
#include "tests/support/temp_folder.hpp"

namespace carom::test {
namespace {

class Grid : public ::testing::TestWithParam<std::pair<const std::string, std::string>> {};

TEST_P(Grid, GivesTheBitsOfBruteForce) {
  for (const std::string& extra : {std::string(), field(2)}) {
    for (const std::string precision : {"f64", "f32"}) {
      engine::Job job(Scene::parse(extra + GetParam().second),
                      options("members=64 collisions=300 precision=" + precision));
      const auto digest = [&](table::Search search) {
        job.compile(search);
        return cpu::CpuBackend(cpu::available_isas().back(), 1)
            .run(job.model, {0, job.members}, {})
            .counts()
            .digest;
      };
      EXPECT_EQ(digest(table::Search::kGrid), digest(table::Search::kOneCell))
          << extra << precision;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Hard, Grid, ::testing::ValuesIn(hard_tables()),
                         [](const auto& test) { return test.param.first; });
INSTANTIATE_TEST_SUITE_P(Rich, Grid, ::testing::ValuesIn(rich_tables()),
                         [](const auto& test) { return test.param.first; });

TEST(EdgeGrid, GivesTheParityOfAllEdges) {
  for (const std::string& text : {disk_field(300), rich_tables().at("many_waves")}) {
    const engine::Job job(Scene::parse(text), {});
    table::Edges<float> edges;
    for (const table::Curve& curve : job.geometry.border) edges.add(curve);
    const billiard::Loops<float> plain = edges.view();
    edges.finish();
    ASSERT_GT(edges.view().grid.columns, 1);
    Random random(1);
    for (int i = 0; i < 20'000; ++i) {
      Vec2<float> point =
          convert<float>(Place{random.between(-1.1, 1.1), random.between(-1.1, 1.1)});
      if (random.coin()) point.y = edges.edges[random.below(edges.edges.size())].low.y;
      ASSERT_EQ(edges.view().enclose(point), plain.enclose(point));
    }
  }
}

TEST(Scatterers, ComeFromAFileAsIfListed) {
  const TempFolder folder;
  const auto digest = [&](const std::string& rows, const std::string& keys) {
    folder.write("disks.csv", rows);
    folder.write("scene.toml",
                 unit_square() + "[[obstacle]]\ntype = 'circle'\nfile = 'disks.csv'\n" + keys);
    return run(Scene::load((folder.path() / "scene.toml").string()), options("members=10")).digest;
  };
  const std::string listed =
      run(Scene::parse(unit_square() + circle({0.3, 0.4}, 0.1) + circle({0.7, 0.6}, 0.1)),
          options("members=10"))
          .digest;
  EXPECT_EQ(digest("0.3,0.4,0.1\n0.7,0.6,0.1\n", ""), listed);
  EXPECT_EQ(digest("R;Y;X\r\n0,1;0,4;0,3\r\n0,1;0,6;0,7\r\n", ""), listed);
  EXPECT_EQ(digest("x y\n0.3 0.4\n0.7 0.6\n", "radius = 0.1"), listed);
  EXPECT_INPUT_ERROR(digest("x,y,radius\n0.3,0.4,0.1\n0.7,0.6,-1\n", ""),
                     "disks.csv:3: the radius must be positive");
  EXPECT_INPUT_ERROR(digest("0.3,0.4,0.1\n7,6,0.1\n", ""),
                     "disks.csv:2: this outline lies outside");
}

}  // namespace
}  // namespace carom::test
