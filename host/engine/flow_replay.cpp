#include "host/engine/flow_replay.hpp"

#include "kernels/cpu/sink.hpp"
#include "kernels/host_flow.hpp"

namespace carom::engine {

Tally replay_flow(const Job& job, u64 member, const FlowWitness& witness) {
  const HostFlow host(job.model);
  Tally tally(job.model, 1);
  cpu::LaneSink<double> sink({tally.bins.data(), tally.marks.data(), tally.ranks.data(),
                              tally.records.data(), member, 0, job.model.record_fields});
  flow::Member<double> state = flow_start_of(job, member);
  while (fate_of(state.fate) == Fate::kRunning) host.system.advance<double>(state, sink, witness);
  host.system.finish(state, sink);
  return tally;
}

flow::Member<double> flow_start_of(const Job& job, u64 member) {
  return HostFlow(job.model).system.start<double>(static_cast<double>(member));
}

}  // namespace carom::engine
