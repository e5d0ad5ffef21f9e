#include <thrust/device_vector.h>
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

struct Collectives::Memory {
  thrust::device_vector<Pulse> sum = thrust::device_vector<Pulse>(1);
  thrust::device_vector<unsigned char> scratch;

  /// A CUB algorithm is called twice: first to learn how much scratch memory it needs.
  template <class Algorithm>
  void run(Algorithm algorithm) {
    std::size_t bytes = 0;
    check(algorithm(nullptr, bytes));
    if (bytes > scratch.size()) scratch.resize(bytes);
    check(algorithm(scratch.data().get(), bytes));
  }
};

Collectives::Collectives() : memory_(std::make_unique<Memory>()) {}
Collectives::~Collectives() = default;

Pulse Collectives::reduce(const Launch& launch) {
  memory_->run([&](void* memory, std::size_t& bytes) {
    return cub::DeviceReduce::Sum(memory, bytes, launch.pulses, memory_->sum.data().get(),
                                  static_cast<int>(launch.occupied));
  });
  return memory_->sum[0];
}

void Collectives::partition(const Launch& launch, u32* sorted) {
  memory_->run([&](void* memory, std::size_t& bytes) {
    return cub::DevicePartition::Flagged(
        memory, bytes, launch.slots, thrust::make_transform_iterator(launch.pulses, IsRunning{}),
        sorted, thrust::make_discard_iterator(), static_cast<int>(launch.occupied));
  });
}

}  // namespace carom::gpu
