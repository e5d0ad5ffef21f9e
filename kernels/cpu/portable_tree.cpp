#include "carom/tree/tree.hpp"
#include "kernels/cpu/lane_loop.hpp"

namespace carom::cpu {

struct Portable;

template <class Scalar>
void work_portable(const Trees<Scalar>& trees, Worker& worker) {
  LaneLoop<Portable, Scalar, Trees<Scalar>>(trees, worker).run();
}

template void work_portable(const Trees<double>&, Worker&);
template void work_portable(const Trees<float>&, Worker&);

}  // namespace carom::cpu
