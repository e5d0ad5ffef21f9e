#include "carom/flow/flow.hpp"
#include "kernels/cpu/avx512.hpp"
#include "kernels/cpu/lane_loop.hpp"

namespace carom::cpu {

void work_avx512(const flow::Flow<flow::Interpreted>& system, Worker& worker) {
  work_in_packs<Avx512, flow::Interpreted::kMostLanes / Avx512::Ops<double>::kWidth>(system,
                                                                                     worker);
}

}  // namespace carom::cpu
