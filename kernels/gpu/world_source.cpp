#include "kernels/gpu/world_source.hpp"

#include "carom/spheres/settings.hpp"
#include "kernels/gpu/launch.hpp"
#include "kernels/gpu/source.hpp"
#include "kernels/gpu/structure_words.hpp"

namespace carom::gpu {
namespace {

constexpr int kMostBallsOfAThread = 16, kMostBallsOfAWarp = 512;
constexpr u32 kWarp = 32, kBlock = 128;

// It takes the parameters of every kernel, and needs only the first.
constexpr std::string_view kTemplate = R"(#define CAROM_WORLD_FEATURES {features}
#include "kernels/gpu/world_kernel.cuh"

using namespace carom;
using Team = {team};

extern "C" __global__ void __launch_bounds__({threads}, {blocks}) {name}(
    const __grid_constant__ gpu::Launch launch, char, char) {{
  gpu::advance_worlds<Team>(launch, [](const gpu::DeviceTask& task, char* memory) {{
    const u32 structure[] = {{{structure}}};
    return spheres::World<{real}, {dimensions}, Team>(
        bit_cast<spheres::Structure>(structure),
        *static_cast<const spheres::Settings*>(task.settings), task.numbers, memory);
  }});
}}
)";

spheres::Features features_of(const Model& model) {
  const spheres::Structure& structure = model.world->structure;
  return {.exact = structure.method == spheres::Method::kExact,
          .impulse = structure.method == spheres::Method::kImpulse,
          .reverse = structure.method == spheres::Method::kReverse,
          .faces = structure.faces != 0,
          .samples = structure.is_sampled,
          .loss = structure.has_loss};
}

}  // namespace

u32 team_of(std::span<const Task> tasks) {
  int balls = 0;
  for (const Task& task : tasks)
    balls = std::max(balls, task.model->world ? task.model->world->structure.balls : 0);
  if (balls <= kMostBallsOfAThread) return 1;
  return balls <= kMostBallsOfAWarp ? kWarp : kBlock;
}

std::string world_source(std::span<const Task> tasks) {
  const spheres::Structure& structure = tasks.front().model->world->structure;
  // The threads of a processor, with 128 registers each, or 255 for duals.
  const u32 resident = structure.has_slopes ? 256 : 512;
  const u32 team = team_of(tasks);
  const u32 threads = Launch{.team = team}.block_size();
  const std::string scalar = structure.is_single ? "float" : "double";
  return fmt::format(
      fmt::runtime(kTemplate),
      fmt::arg("team",
               team == 1 ? "spheres::Solo<spheres::OneLane>" : fmt::format("gpu::Block<{}>", team)),
      fmt::arg("features", features_of_any(tasks, features_of)), fmt::arg("threads", threads),
      fmt::arg("blocks", resident / threads), fmt::arg("name", kKernelName),
      fmt::arg("real", structure.has_slopes ? "Dual<" + scalar + ">" : scalar),
      fmt::arg("dimensions", structure.dimensions),
      fmt::arg("structure",
               structure_words(tasks, [](const Model& model) { return model.world->structure; })));
}

}  // namespace carom::gpu
