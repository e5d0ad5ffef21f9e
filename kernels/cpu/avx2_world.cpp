#include "kernels/cpu/avx2.hpp"
#include "kernels/cpu/world_loop.hpp"

namespace carom::cpu {

namespace {

struct OneVector {
  template <class Scalar>
  using Pack = cpu::Pack<Scalar, Avx2::Ops<Scalar>::kWidth, Avx2>;
};

}  // namespace

void work_avx2(const HostWorld& world, Worker& worker) { work_on_worlds<OneVector>(world, worker); }

}  // namespace carom::cpu
