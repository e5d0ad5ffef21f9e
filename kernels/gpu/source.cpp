#include "kernels/gpu/source.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>

namespace carom::gpu {
namespace {

/// A kernel's parameters may take 4 KiB in all.
constexpr std::size_t kMostHotBytes = 2048;

constexpr Header kHeaders[] = {
#include "kernel_headers.inc"
#include "physics_headers.inc"
};

constexpr std::string_view kTemplate = R"(#include "carom/billiard/billiard.hpp"
#include "kernels/gpu/kernel.cuh"

using namespace carom;
using Scalar = {scalar};

extern "C" __global__ void __launch_bounds__(gpu::kBlockSize, gpu::kBlocksPerProcessor) {name}(
    const __grid_constant__ gpu::Launch launch, const __grid_constant__ billiard::Settings settings,
    const __grid_constant__ gpu::HotWords<Scalar, {hot_words}> hot) {{
  const u32 structure[] = {{{structure}}};
  const billiard::Billiard<Scalar> system{{bit_cast<billiard::Structure>(structure), settings,
                                          hot.inputs(launch)}};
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
  const auto words = static_cast<std::size_t>(model.structure.layout.shape_words);
  const bool fits = words * (single ? sizeof(float) : sizeof(double)) <= kMostHotBytes;
  return fmt::format(fmt::runtime(kTemplate), fmt::arg("scalar", single ? "float" : "double"),
                     fmt::arg("name", kKernelName), fmt::arg("hot_words", fits ? words : 0),
                     fmt::arg("structure", fmt::join(structure, ", ")));
}

std::span<const Header> kernel_headers() { return kHeaders; }

}  // namespace carom::gpu
