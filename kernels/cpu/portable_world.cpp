#include "kernels/cpu/world_loop.hpp"
#include "kernels/world_memory.hpp"

namespace carom {
namespace cpu {

void work_portable(const HostWorld& world, Worker& worker) {
  work_on_worlds<spheres::OneLane>(world, worker);
}

}  // namespace cpu

spheres::Misfit WorldMemory::try_start(u64 member) const {
  return spheres::with_world<spheres::Solo<spheres::OneLane>>(
      *world_.settings, world_.numbers, world_.memory, [member](const auto& world) {
        start(world, static_cast<double>(member));
        return world.status->misfit;
      });
}

}  // namespace carom
