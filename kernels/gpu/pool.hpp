#pragma once

#include "kernels/gpu/device.hpp"
#include "kernels/parcel.hpp"

namespace carom::gpu {

/// The members that a device holds, and which slots they take.
class Pool {
 public:
  /// Tells the launch of it, and moves in as many of the parcels' paused members as fit. A `wanted`
  /// size of 0 leaves the choice to it.
  Pool(Device& device, std::span<Parcel* const> parcels, u64 wanted, Launch& launch);

  u64 capacity() const { return capacity_; }
  /// After a launch: puts the slots of running members first.
  void pack();
  /// Gives the running members back to their parcels.
  void pause() const;

 private:
  void resume();

  Device& device_;
  std::span<Parcel* const> parcels_;
  Launch& launch_;
  u64 capacity_;
  Buffer members_, owners_, pulses_, slots_, sorted_slots_;
};

}  // namespace carom::gpu
