
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_partition.cuh>
#include <cub/device/device_reduce.cuh>

#include "kernels/gpu/collectives.hpp"
#include "kernels/gpu/cuda_check.hpp"

namespace carom::gpu {
namespace {

struct IsRunning {
  CAROM_FN bool operator()(const Pulse& pulse) const { return pulse.running != 0; }
};

}  // namespace

/// A CUB algorithm is called twice: first to learn how much scratch memory it needs.
template <class Algorithm>
void Collectives::run(Algorithm algorithm) {
  std::size_t bytes = 0;
  check(algorithm(nullptr, bytes));
  if (bytes > scratch_bytes_) {
    scratch_ = device_.allocate(bytes);
    scratch_bytes_ = bytes;
  }
  check(algorithm(scratch_.get(), bytes));
}

Pulse Collectives::reduce(const Launch& launch) {
  if (!sum_) sum_ = device_.allocate(sizeof(Pulse));
  run([&](void* memory, std::size_t& bytes) {
    return cub::DeviceReduce::Sum(memory, bytes, launch.pulses, static_cast<Pulse*>(sum_.get()),
                                  static_cast<int>(launch.occupied));
  });
  Pulse sum;
  device_.download(std::as_writable_bytes(std::span(&sum, 1)), sum_.get());
  return sum;
}

void Collectives::partition(const Launch& launch, u32* sorted) {
  run([&](void* memory, std::size_t& bytes) {
    return cub::DevicePartition::Flagged(
        memory, bytes, launch.slots, thrust::make_transform_iterator(launch.pulses, IsRunning{}),
        sorted, thrust::make_discard_iterator(), static_cast<int>(launch.occupied));
  });
}

}  // namespace carom::gpu
