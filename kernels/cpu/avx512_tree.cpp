#include "carom/tree/tree.hpp"
#include "kernels/cpu/avx512.hpp"
#include "kernels/cpu/lane_loop.hpp"

namespace carom::cpu {

template <class Scalar>
void work_avx512(const Trees<Scalar>& trees, Worker& worker) {
  work_in_packs<Avx512, 2>(trees, worker);
}

template void work_avx512(const Trees<double>&, Worker&);
template void work_avx512(const Trees<float>&, Worker&);

}  // namespace carom::cpu
