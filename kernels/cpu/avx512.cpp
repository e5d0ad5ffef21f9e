#include "kernels/cpu/avx512.hpp"

#include "kernels/cpu/lane_loop.hpp"

namespace carom::cpu {

template <class System>
void work_avx512(const System& system, Worker& worker) {
  work_in_packs<Avx512>(system, worker);
}

template void work_avx512(const billiard::Billiard<double>&, Worker&);
template void work_avx512(const billiard::Billiard<float>&, Worker&);

}  // namespace carom::cpu
