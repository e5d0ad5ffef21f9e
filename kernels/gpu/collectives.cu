#include <thrust/device_vector.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_partition.cuh>
#include <cub/device/device_reduce.cuh>

#include "kernels/gpu/collectives.hpp"
#include "kernels/gpu/cuda_check.hpp"

namespace carom::gpu {
namespace {

struct Add {
  template <class Sum>
  CAROM_FN Sum operator()(Sum a, const Sum& b) const {
    return a += b;
  }
};

struct ToCounts {
  CAROM_FN Counts operator()(const Outcome& outcome) const { return Counts::of(outcome); }
};

struct ToMoments {
  int ratio;
  CAROM_FN Moments operator()(const Outcome& outcome) const {
    return Moments::of(outcome.samples[ratio]);
  }
};

struct IsRunning {
  CAROM_FN bool operator()(const Outcome& outcome) const { return outcome.fate == Fate::kRunning; }
};

}  // namespace

struct Collectives::Memory {
  thrust::device_vector<Totals> totals = thrust::device_vector<Totals>(1);
  thrust::device_vector<unsigned char> scratch;

  /// A CUB algorithm is called twice: first to learn how much scratch memory it needs.
  template <class Algorithm>
  void run(Algorithm algorithm) {
    std::size_t bytes = 0;
    check(algorithm(nullptr, bytes));
    if (bytes > scratch.size()) scratch.resize(bytes);
    check(algorithm(scratch.data().get(), bytes));
  }

  template <class Sum, class Transform>
  void sum(const Launch& launch, Transform transform, Sum* result) {
    run([&](void* memory, std::size_t& bytes) {
      return cub::DeviceReduce::Reduce(memory, bytes,
                                       thrust::make_transform_iterator(launch.outcomes, transform),
                                       result, static_cast<int>(launch.occupied), Add{}, Sum{});
    });
  }
};

Collectives::Collectives() : memory_(std::make_unique<Memory>()) {}
Collectives::~Collectives() = default;

Totals Collectives::reduce(const Launch& launch, int ratios) {
  Totals* on_device = memory_->totals.data().get();
  check(cudaMemsetAsync(on_device, 0, sizeof(Totals)));
  memory_->sum(launch, ToCounts{}, &on_device->counts);
  for (int i = 0; i < ratios; ++i) memory_->sum(launch, ToMoments{i}, &on_device->ratios[i]);
  Totals totals;
  check(cudaMemcpy(&totals, on_device, sizeof totals, cudaMemcpyDeviceToHost));
  return totals;
}

void Collectives::partition(const Launch& launch, u32* sorted) {
  memory_->run([&](void* memory, std::size_t& bytes) {
    return cub::DevicePartition::Flagged(
        memory, bytes, launch.slots, thrust::make_transform_iterator(launch.outcomes, IsRunning{}),
        sorted, thrust::make_discard_iterator(), static_cast<int>(launch.occupied));
  });
}

}  // namespace carom::gpu
