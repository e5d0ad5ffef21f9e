#include "carom/flow/flow.hpp"
#include "kernels/cpu/avx2.hpp"
#include "kernels/cpu/lane_loop.hpp"

namespace carom::cpu {

void work_avx2(const flow::Flow<flow::Interpreted>& system, Worker& worker) {
  work_in_packs<Avx2, flow::Interpreted::kMostLanes / Avx2::Ops<double>::kWidth>(system, worker);
}

}  // namespace carom::cpu
