#include "kernels/cpu/lane_loop.hpp"

namespace carom::cpu {

// Scalar, because SSE2 has no fused multiply-add.
struct Portable;

template <class System>
void work_portable(const System& system, Worker& worker) {
  LaneLoop<Portable, typename System::Number, System>(system, worker).run();
}

template void work_portable(const billiard::Billiard<double>&, Worker&);
template void work_portable(const billiard::Billiard<float>&, Worker&);

}  // namespace carom::cpu
