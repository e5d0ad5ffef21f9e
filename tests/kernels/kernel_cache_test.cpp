#include "kernels/gpu/kernel_cache.hpp"

#include "kernels/gpu/source.hpp"
#include "tests/support/temp_folder.hpp"
#include "tests/support/workloads.hpp"

namespace carom::test {
namespace {

class KernelCache : public ::testing::Test {
 protected:
  std::string get(const std::string& key, const std::string& below = "cache") {
    return gpu::cached(folder.path() / below, key, [&] { return key + std::to_string(++made); });
  }

  TempFolder folder;
  int made = 0;
};

TEST_F(KernelCache, MakesEachKernelOnce) {
  EXPECT_EQ(get("a"), "a1");
  EXPECT_EQ(get("b"), "b2");
  EXPECT_EQ(get("a"), "a1");
}

TEST_F(KernelCache, ReplacesADamagedEntry) {
  get("kernel");
  const std::filesystem::path entry = *std::filesystem::directory_iterator(folder.path() / "cache");
  std::filesystem::resize_file(entry, std::filesystem::file_size(entry) - 1);
  EXPECT_EQ(get("kernel"), "kernel2");
  EXPECT_EQ(get("kernel"), "kernel2");
}

TEST_F(KernelCache, WorksWhereItCannotWrite) {
  folder.write("file", "");
  EXPECT_EQ(get("a", "file/cache"), "a1");
}

TEST(KernelSource, DependsOnStructureAndNotOnParameters) {
  const auto source = [](double radius, const std::string& words) {
    Scene scene = Scene::load("sinai");
    scene.set("r", radius);
    const engine::Job job(scene, options(words));
    return gpu::kernel_source(std::array{Task{&job.model}});
  };
  EXPECT_EQ(source(0.25, "seed=1"), source(0.3, "seed=2 collisions=7"));
  EXPECT_NE(source(0.25, "seed=1"), source(0.25, "precision=f32"));
}

}  // namespace
}  // namespace carom::test
