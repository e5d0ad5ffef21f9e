#include "carom/flow/flow.hpp"
#include "kernels/cpu/lane_loop.hpp"

namespace carom::cpu {

struct Portable;

void work_portable(const flow::Flow<flow::Interpreted>& system, Worker& worker) {
  LaneLoop<Portable, double, flow::Flow<flow::Interpreted>>(system, worker).run();
}

}  // namespace carom::cpu
