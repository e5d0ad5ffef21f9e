#pragma once

#include "kernels/gpu/device.hpp"

namespace carom::gpu {

/// Reductions and compaction over the pulses of a launch, with the scratch memory that they keep.
/// Only its source file includes Thrust and CUB, which compile slowly.
class Collectives {
 public:
  explicit Collectives(Device& device) : device_(device) {}

  Pulse reduce(const Launch& launch);
  void partition(const Launch& launch, u32* sorted);

 private:
  template <class Algorithm>
  void run(Algorithm algorithm);

  Device& device_;
  Buffer sum_, scratch_;
  std::size_t scratch_bytes_ = 0;
};

}  // namespace carom::gpu
