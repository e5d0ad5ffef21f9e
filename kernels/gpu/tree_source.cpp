#include "kernels/gpu/tree_source.hpp"

#include "carom/tree/settings.hpp"
#include "kernels/gpu/launch.hpp"
#include "kernels/gpu/source.hpp"
#include "kernels/gpu/structure_words.hpp"

namespace carom::gpu {
namespace {

/// A step of a larger tree, written out, would outgrow the cache of instructions.
constexpr int kMostHeldNodes = 63;

// A tree takes all the registers that a thread can have.
constexpr std::string_view kTemplate = R"(#include "carom/tree/tree.hpp"
#include "kernels/gpu/kernel.cuh"

using namespace carom;
using Scalar = {scalar};

extern "C" __global__ void __launch_bounds__(gpu::kBlockSize, 1) {name}(
    const __grid_constant__ gpu::Launch launch, char,
    const __grid_constant__ gpu::HotWords<Scalar, {hot_words}> hot) {{
  gpu::advance_pool<Scalar, {has_one_task}>(launch, [&](const gpu::DeviceTask& task) {{
    const u32 structure[] = {{{structure}}};
    return tree::Tree<Scalar, {held}>{{bit_cast<tree::Structure>(structure),
                                     *static_cast<const tree::Settings*>(task.settings),
                                     hot.inputs(task, nullptr)}};
  }});
}}
)";

}  // namespace

std::string tree_source(std::span<const Task> tasks) {
  const Model& first = *tasks.front().model;
  const std::span<const std::byte> laws = first.table_bytes();
  const tree::Structure& shape = first.tree->structure;
  const bool has_one_shape = std::ranges::all_of(tasks, [&](const Task& task) {
    const tree::Structure& own = task.model->tree->structure;
    return own.nodes == shape.nodes && own.branches == shape.branches;
  });
  // So it is in a sweep of the wind.
  const bool has_one_law = std::ranges::all_of(
      tasks, [&](const Task& task) { return std::ranges::equal(task.model->table_bytes(), laws); });
  const std::size_t words = laws.size() / (first.is_single() ? sizeof(float) : sizeof(double));
  return fmt::format(
      fmt::runtime(kTemplate), fmt::arg("scalar", first.is_single() ? "float" : "double"),
      fmt::arg("name", kKernelName),
      fmt::arg("hot_words", has_one_law && laws.size() <= kMostHotBytes ? words : 0),
      fmt::arg("has_one_task", tasks.size() == 1),
      fmt::arg("held", has_one_shape && shape.nodes <= kMostHeldNodes ? shape.nodes : 0),
      fmt::arg("structure",
               structure_words(tasks, [](const Model& model) { return model.tree->structure; })));
}

}  // namespace carom::gpu
