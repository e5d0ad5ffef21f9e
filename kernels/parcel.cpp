#include "kernels/parcel.hpp"

#include <algorithm>
#include <cstring>

#include "carom/flow/member.hpp"
#include "carom/spheres/world.hpp"
#include "carom/tree/member.hpp"

namespace carom {
namespace {

/// What every kind of member knows of itself.
struct Vitals {
  double index, events;
};

template <class T>
T head_of(std::span<const std::byte> bytes) {
  T head{};
  std::memcpy(static_cast<void*>(&head), bytes.data(), std::min(sizeof head, bytes.size()));
  return head;
}

template <class Scalar>
Vitals vitals_of_tree(std::span<const std::byte> bytes) {
  const auto member = head_of<tree::Member<Scalar>>(bytes);
  return {member.diaries[0].index, member.clock};
}

Vitals vitals_of(const Model& model, std::span<const std::byte> bytes) {
  if (model.world) {
    return spheres::with_world<spheres::Solo<spheres::OneLane>>(
        *model.world, nullptr, nullptr, [&](const auto& world) {
          const auto status = head_of<std::remove_pointer_t<decltype(world.status)>>(bytes);
          return Vitals{status.index, status.ledger.collisions()};
        });
  }
  if (model.tree)
    return model.is_single() ? vitals_of_tree<float>(bytes) : vitals_of_tree<double>(bytes);
  const auto member = head_of<billiard::Particle<double>>(bytes);
  return {member.index, member.collisions};
}

/// Moves what lies beyond the first `kept` of some members.
template <class T>
void move_rest(std::vector<T>& from, u64 kept, u64 stride, std::vector<T>& to) {
  if (stride == 0 || from.empty()) return;
  if (!to.empty()) std::ranges::copy(std::span(from).subspan(kept * stride), to.begin());
  from.resize(kept * stride);
}

/// The number of a parcel's members before the unfinished one of this rank.
u64 members_before(const Parcel& parcel, u64 rank) {
  const u64 paused = parcel.paused_count();
  if (rank >= paused) return parcel.started + rank - paused;
  std::vector<double> indices(paused);
  for (u64 i = 0; i < paused; ++i) indices[i] = parcel.paused_index(i);
  std::ranges::nth_element(indices, indices.begin() + static_cast<std::ptrdiff_t>(rank));
  return static_cast<u64>(indices[rank]) - parcel.task.members.first;
}

}  // namespace

u64 Parcel::paused_bytes() const {
  const Model& model = *task.model;
  if (model.world) return spheres::bytes_of_world(*model.world);
  if (model.tree) {
    const tree::Structure& structure = model.tree->structure;
    return model.is_single() ? tree::Body<float>(structure, nullptr).bytes
                             : tree::Body<double>(structure, nullptr).bytes;
  }
  if (model.dynamics) return sizeof(flow::Member<double>);
  return sizeof(double) *
         model.with_system([](const auto& system) { return system.member_fields(); });
}

std::span<const std::byte> Parcel::paused_member(u64 i) const {
  const u64 bytes = paused_bytes();
  return std::span(paused).subspan(i * bytes, bytes);
}

double Parcel::paused_index(u64 i) const { return vitals_of(*task.model, paused_member(i)).index; }

u64 Parcel::paused_events() const {
  u64 events = 0;
  for (u64 i = 0, count = paused_count(); i < count; ++i)
    events += static_cast<u64>(vitals_of(*task.model, paused_member(i)).events);
  return events;
}

void Parcel::open() {
  if (tally.bins.empty()) tally = Tally(*task.model, task.members.count);
}

Parcel Parcel::split(u64 kept) {
  const u64 before = members_before(*this, kept);
  const u64 border = task.members.first + before;
  Parcel rest{{task.model, {border, task.members.count - before}}};
  if (started > before) {
    rest.started = started - before;
    rest.open();
    std::vector<std::byte> own;
    for (u64 i = 0, count = paused_count(); i < count; ++i) {
      std::vector<std::byte>& to = static_cast<u64>(paused_index(i)) < border ? own : rest.paused;
      const std::span member = paused_member(i);
      to.insert(to.end(), member.begin(), member.end());
    }
    paused = std::move(own);
    started = before;
  }
  move_rest(tally.records, before, task.model->record_fields, rest.tally.records);
  move_rest(tally.marks, before, task.model->bitmap_stride(), rest.tally.marks);
  task.members.count = before;
  return rest;
}

}  // namespace carom
