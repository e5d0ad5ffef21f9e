#include "kernels/cpu/avx2.hpp"

#include "kernels/cpu/lane_loop.hpp"

namespace carom::cpu {

template <class System>
void work_avx2(const System& system, Worker& worker) {
  work_in_packs<Avx2>(system, worker);
}

template void work_avx2(const billiard::Billiard<double>&, Worker&);
template void work_avx2(const billiard::Billiard<float>&, Worker&);

}  // namespace carom::cpu
