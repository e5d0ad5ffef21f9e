#include "carom/tree/tree.hpp"
#include "kernels/cpu/avx2.hpp"
#include "kernels/cpu/lane_loop.hpp"

namespace carom::cpu {

template <class Scalar>
void work_avx2(const Trees<Scalar>& trees, Worker& worker) {
  work_in_packs<Avx2, 2>(trees, worker);
}

template void work_avx2(const Trees<double>&, Worker&);
template void work_avx2(const Trees<float>&, Worker&);

}  // namespace carom::cpu
