#include "kernels/gpu/source.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <regex>

#include "kernels/gpu/launch.hpp"

namespace carom::gpu {
namespace {

/// The search is unrolled, and takes more registers with more faces.
constexpr int kMostLightFaces = 8;
/// A kernel's parameters may take 4 KiB in all.
constexpr std::size_t kMostHotBytes = 2048;

constexpr Header kHeaders[] = {
#include "kernel_headers.inc"
#include "physics_headers.inc"
};

constexpr std::string_view kTemplate = R"(#include "carom/billiard/billiard.hpp"
#include "kernels/gpu/kernel.cuh"

{obstacles}
using namespace carom;
using Scalar = {scalar};

extern "C" __global__ void __launch_bounds__(gpu::kBlockSize, {blocks}) {name}(
    const __grid_constant__ gpu::Launch launch, const __grid_constant__ billiard::Settings settings,
    const __grid_constant__ gpu::HotWords<Scalar, {hot_words}> hot) {{
  const u32 structure[] = {{{structure}}};
  const billiard::Billiard<Scalar> system{{bit_cast<billiard::Structure>(structure), settings,
                                          hot.inputs(launch, answer_as_one_of<Scalar{obstacle_names}>)}};
  gpu::advance_pool<Scalar>(system, launch);
}}
)";

}  // namespace

std::string kernel_source(const Model& model) {
  // The structure travels as its bytes, which the compiler folds into constants.
  static_assert(std::has_unique_object_representations_v<billiard::Structure>);
  const auto structure =
      std::bit_cast<std::array<u32, sizeof(billiard::Structure) / sizeof(u32)>>(model.structure);
  const bool single = std::holds_alternative<std::vector<float>>(model.table);
  const auto words = static_cast<std::size_t>(model.structure.layout.hot_words);
  const bool fits = words * (single ? sizeof(float) : sizeof(double)) <= kMostHotBytes;
  const billiard::Layout& layout = model.structure.layout;
  std::string obstacles;
  std::string obstacle_names;
  if (layout.shapes[billiard::kKindOf<billiard::Custom<float>, float>].count + layout.laws.count >
      0) {
    for (const ObstacleType& type : added_obstacles()) {
      obstacles += std::regex_replace(type.header, std::regex(R"(#\s*pragma\s+once)"), "") + "\n";
      obstacle_names += ", ::" + type.identifier;
    }
  }
  return fmt::format(fmt::runtime(kTemplate), fmt::arg("scalar", single ? "float" : "double"),
                     fmt::arg("obstacles", obstacles), fmt::arg("obstacle_names", obstacle_names),
                     fmt::arg("blocks", layout.is_simple() && layout.faces <= kMostLightFaces
                                            ? kBlocksPerProcessor
                                            : kLargeBlocksPerProcessor),
                     fmt::arg("name", kKernelName), fmt::arg("hot_words", fits ? words : 0),
                     fmt::arg("structure", fmt::join(structure, ", ")));
}

std::span<const Header> kernel_headers() { return kHeaders; }

}  // namespace carom::gpu
