#include "kernels/gpu/pool.hpp"

#include <algorithm>
#include <numeric>

namespace carom::gpu {
namespace {

/// Several times the threads that the largest GPUs hold.
constexpr u64 kDefaultPool = u64{1} << 20;
constexpr u64 kLargestPool = u64{1} << 30;

/// For worlds, which may take a megabyte each.
constexpr u64 kMostPoolBytes = u64{1} << 31;
constexpr u64 kBytesBesideAMember = sizeof(Pulse) + 3 * sizeof(u32);

u64 slot_bytes(std::span<Parcel* const> parcels) {
  // A paused billiard lacks the fields that its observers do not use.
  u64 bytes = sizeof(billiard::Particle<double>);
  for (const Parcel* parcel : parcels) bytes = std::max(bytes, parcel->paused_bytes());
  return bytes;
}

u64 capacity_for(const Device& device, std::span<Parcel* const> parcels, u64 wanted, u32 team) {
  u64 unfinished = 0;
  for (const Parcel* parcel : parcels) unfinished += parcel->unfinished();
  const u64 bytes = slot_bytes(parcels) + kBytesBesideAMember;
  if (wanted == 0) wanted = std::min(kDefaultPool / team, kMostPoolBytes / bytes);
  // The other half is for the kernel's stacks, and for other programs.
  const u64 fitting = std::max<u64>(device.free_bytes() / 2 / bytes, 1);
  return std::min({unfinished, wanted, fitting, kLargestPool});
}

template <class T>
std::vector<T> download(Device& device, const void* from, u64 count) {
  std::vector<T> values(count);
  device.download(std::as_writable_bytes(std::span(values)), from);
  return values;
}

}  // namespace

Pool::Pool(Device& device, std::span<Parcel* const> parcels, u64 wanted, Launch& launch)
    : device_(device),
      parcels_(parcels),
      launch_(launch),
      capacity_(capacity_for(device, parcels, wanted, launch.team)) {
  launch.member_bytes = slot_bytes(parcels);
  std::vector<u32> all_slots(capacity_);
  std::ranges::iota(all_slots, 0);
  members_ = device.allocate(capacity_ * launch.member_bytes);
  owners_ = device.allocate(capacity_ * sizeof(u32));
  pulses_ = device.allocate(capacity_ * sizeof(Pulse));
  slots_ = device.copy_of<u32>(all_slots);
  sorted_slots_ = device.allocate(capacity_ * sizeof(u32));
  launch.members = members_.get();
  launch.owners = static_cast<u32*>(owners_.get());
  launch.pulses = static_cast<Pulse*>(pulses_.get());
  launch.slots = static_cast<const u32*>(slots_.get());
  resume();
}

void Pool::resume() {
  std::vector<u32> owners;
  for (u32 i = 0; i < parcels_.size(); ++i)
    owners.resize(std::min<u64>(owners.size() + parcels_[i]->paused_count(), capacity_), i);
  std::vector<std::byte> staged(owners.size() * launch_.member_bytes);
  for (std::size_t slot = 0; slot < owners.size(); ++slot) {
    Parcel& parcel = *parcels_[owners[slot]];
    const std::span last = std::span(parcel.paused).last(parcel.paused_bytes());
    std::ranges::copy(last, &staged[slot * launch_.member_bytes]);
    parcel.paused.resize(parcel.paused.size() - last.size());
  }
  device_.upload(members_.get(), staged);
  device_.upload(owners_.get(), std::as_bytes(std::span(owners)));
  launch_.running = static_cast<u32>(owners.size());
}

void Pool::pack() {
  if (launch_.running == 0 || launch_.running == launch_.occupied) return;
  device_.partition(launch_, static_cast<u32*>(sorted_slots_.get()));
  std::swap(slots_, sorted_slots_);
  launch_.slots = static_cast<const u32*>(slots_.get());
}

void Pool::pause() const {
  if (launch_.running == 0) return;
  const auto members =
      download<std::byte>(device_, members_.get(), capacity_ * launch_.member_bytes);
  const auto owners = download<u32>(device_, owners_.get(), capacity_);
  for (const u32 slot : download<u32>(device_, slots_.get(), launch_.running)) {
    Parcel& parcel = *parcels_[owners[slot]];
    const std::span member(&members[slot * launch_.member_bytes], parcel.paused_bytes());
    parcel.paused.insert(parcel.paused.end(), member.begin(), member.end());
  }
}

}  // namespace carom::gpu
