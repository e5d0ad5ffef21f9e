#include "kernels/cpu/world_loop.hpp"

namespace carom::cpu {

struct Avx2;

void work_avx2(const HostWorld& world, Worker& worker) { work_on_worlds<Avx2>(world, worker); }

}  // namespace carom::cpu
