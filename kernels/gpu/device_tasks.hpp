#pragma once

#include "kernels/backend.hpp"
#include "kernels/gpu/device.hpp"

namespace carom::gpu {

/// The inputs and outputs of some tasks on a device. However many they are, it takes a few copies.
class DeviceTasks {
 public:
  DeviceTasks(Device& device, std::span<const Task> tasks);

  /// Tells a launch of the tasks.
  void describe(Launch& launch) const;
  /// Lets a launch count in shared memory from the bins of this ticket's task on.
  void share_bins(Launch& launch, u64 ticket) const;
  std::vector<Tally> download() &&;

 private:
  Device& device_;
  std::vector<Tally> tallies_;
  std::vector<DeviceTask> tasks_;
  u64 tickets_ = 0;
  std::size_t bins_ = 0, output_bytes_ = 0;
  Buffer inputs_, outputs_, task_list_;
};

}  // namespace carom::gpu
