#pragma once

#include "kernels/backend.hpp"
#include "kernels/gpu/device.hpp"

namespace carom::gpu {

/// The inputs and outputs of some parcels on a device. However many they are, it takes a few
/// copies.
class DeviceTasks {
 public:
  DeviceTasks(Device& device, std::span<Parcel* const> parcels);

  /// Tells a launch of the tasks.
  void describe(Launch& launch) const;
  /// Lets a launch count in shared memory from the bins of this ticket's task on.
  void share_bins(Launch& launch, u64 ticket) const;
  /// Gives the parcels their tallies, and tells them that so many tickets have been taken.
  void download(u64 started) const;

 private:
  Device& device_;
  std::span<Parcel* const> parcels_;
  std::vector<DeviceTask> tasks_;
  u64 tickets_ = 0;
  std::size_t bins_ = 0, output_bytes_ = 0;
  Buffer inputs_, outputs_, task_list_;
};

}  // namespace carom::gpu
