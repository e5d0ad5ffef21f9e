#include "kernels/gpu/source.hpp"

#include <fmt/format.h>

#include <regex>

#include "kernels/gpu/flow_source.hpp"
#include "kernels/gpu/launch.hpp"
#include "kernels/gpu/structure_words.hpp"
#include "kernels/gpu/tree_source.hpp"
#include "kernels/gpu/world_source.hpp"

namespace carom::gpu {
namespace {

/// The search is unrolled, and takes more registers with more faces.
constexpr int kMostLightFaces = 8;

constexpr Header kHeaders[] = {
#include "kernel_headers.inc"
#include "physics_headers.inc"
};

constexpr std::string_view kTemplate = R"(#define CAROM_FEATURES {features}
#include "{header}"
#include "kernels/gpu/kernel.cuh"

{obstacles}
using namespace carom;
{program}
using Scalar = {scalar};

extern "C" __global__ void __launch_bounds__(gpu::kBlockSize, {blocks}) {name}(
    const __grid_constant__ gpu::Launch launch, const __grid_constant__ billiard::Settings settings,
    const __grid_constant__ gpu::HotWords<Scalar, {hot_words}> hot) {{
  constexpr bool kHasOneTask = {has_one_task};
  gpu::advance_pool<Scalar, kHasOneTask>(launch, [&](const gpu::DeviceTask& task) {{
    const u32 structure[] = {{{structure}}};
    return {system}{{
        bit_cast<billiard::Structure>(structure),
        kHasOneTask ? settings : *static_cast<const billiard::Settings*>(task.settings),
        hot.inputs(task, answer_as_one_of<Scalar{obstacle_names}>){dynamics}}};
  }});
}}
)";

billiard::Features features_of(const Model& model) {
  const billiard::Layout& layout = model.structure.layout;
  return {.straight = !layout.bends,
          .bends = layout.bends,
          .free_forms = layout.has_free_forms || layout.edge_curves.count != 0,
          .grids = layout.shape_grid.columns != 0 || layout.edge_grid.columns != 0,
          .scatters = layout.scatters || layout.is_cavity};
}

}  // namespace

std::string kernel_source(std::span<const Task> tasks) {
  const Model& model = *tasks.front().model;
  if (model.world) return world_source(tasks);
  if (model.tree) return tree_source(tasks);
  const billiard::Layout& layout = model.structure.layout;
  const bool single = model.is_single();
  const bool has_one_task = tasks.size() == 1;
  const auto words = static_cast<std::size_t>(layout.hot_words);
  const bool fits =
      has_one_task && words * (single ? sizeof(float) : sizeof(double)) <= kMostHotBytes;
  const bool is_light = has_one_task && layout.is_simple() && layout.faces <= kMostLightFaces;
  const auto has_own_obstacles = [](const Task& task) {
    const billiard::Layout& own = task.model->structure.layout;
    return own.shapes[billiard::kKindOf<billiard::Custom<float>, float>].count + own.laws.count > 0;
  };
  std::string obstacles;
  std::string obstacle_names;
  if (std::ranges::any_of(tasks, has_own_obstacles)) {
    for (const ObstacleType& type : added_obstacles()) {
      obstacles += std::regex_replace(type.header, std::regex(R"(#\s*pragma\s+once)"), "") + "\n";
      obstacle_names += ", ::" + type.identifier;
    }
  }
  const bool is_flow = model.dynamics.has_value();
  int blocks = is_light ? kBlocksPerProcessor : kLargeBlocksPerProcessor;
  if (is_flow) blocks = 1;  // Series take all the registers that a thread can have.
  return fmt::format(
      fmt::runtime(kTemplate),
      fmt::arg("header", is_flow ? "carom/flow/flow.hpp" : "carom/billiard/billiard.hpp"),
      fmt::arg("features", features_of_any(tasks, features_of)),
      fmt::arg("program", is_flow ? flow_source(tasks) : ""),
      fmt::arg("system", is_flow ? "flow::Flow<Code>" : "billiard::Billiard<Scalar>"),
      fmt::arg("dynamics", is_flow ? ", *static_cast<const flow::Dynamics*>(task.dynamics)" : ""),
      fmt::arg("scalar", single ? "float" : "double"), fmt::arg("obstacles", obstacles),
      fmt::arg("obstacle_names", obstacle_names), fmt::arg("blocks", blocks),
      fmt::arg("name", kKernelName), fmt::arg("hot_words", fits ? words : 0),
      fmt::arg("structure", structure_words(tasks, [](const Model& any) { return any.structure; })),
      fmt::arg("has_one_task", has_one_task));
}

std::span<const Header> kernel_headers() { return kHeaders; }

}  // namespace carom::gpu
