#include "host/reference/world_reference.hpp"

#include "kernels/cpu/sink.hpp"
#include "kernels/world_memory.hpp"

#include "carom/spheres/spheres.hpp"

namespace carom::reference {
namespace {

/// Beyond it, all pairs in all images would take minutes.
constexpr int kMostBallsInOneCell = 512;

template <int kDim>
Tally run_in(const Model& model, u64 members) {
  using World = spheres::World<long double, kDim, spheres::Solo<spheres::OneLane>>;
  spheres::Structure structure = model.world->structure;
  if (structure.balls <= kMostBallsInOneCell) std::ranges::fill(structure.cells, 1);
  const WorldMemory memory(model, World(structure, *model.world, nullptr, nullptr).arena.used());
  const World world(structure, *model.world, model.numbers.data(), memory.world().memory);

  Tally tally(model, members);
  cpu::LaneSink<double> sink({.bins = tally.bins.data(),
                              .records = tally.records.data(),
                              .record_stride = model.record_fields});
  for (u64 member = 0; member < members; ++member) {
    start(world, static_cast<double>(member));
    while (advance(world, sink)) {
    }
  }
  return tally;
}

}  // namespace

Tally run_worlds(const Model& model, u64 members) {
  return model.world->structure.dimensions == 2 ? run_in<2>(model, members)
                                                : run_in<3>(model, members);
}

}  // namespace carom::reference
