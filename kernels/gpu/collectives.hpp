#pragma once

#include <memory>

#include "kernels/gpu/launch.hpp"

namespace carom::gpu {

/// Reductions and compaction over the pulses of a launch, with the scratch memory that they keep.
/// Only its source file includes Thrust and CUB, which compile slowly.
class Collectives {
 public:
  Collectives();
  ~Collectives();

  Pulse reduce(const Launch& launch);
  void partition(const Launch& launch, u32* sorted);

 private:
  struct Memory;
  std::unique_ptr<Memory> memory_;
};

}  // namespace carom::gpu
