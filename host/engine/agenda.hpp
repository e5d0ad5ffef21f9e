#pragma once

#include "kernels/parcel.hpp"

namespace carom::engine {

/// Where some tasks stand. Each is a row of parcels, in the order of its members.
struct Agenda {
  explicit Agenda(std::span<const Task> tasks);

  bool is_finished() const;
  /// Of the members that have finished.
  Counts counts() const;

  /// Cuts what is left into about equal shares. None has two parcels of a task, as a GPU's kernel
  /// is fastest for one. So some parcels may be left for later.
  std::vector<std::vector<Parcel*>> deal(std::size_t shares);
  /// Joins finished neighbours, which keeps the rows short.
  void tidy();
  std::vector<Tally> tallies() &&;

  std::vector<std::vector<Parcel>> rows;
};

/// Writes or reads all of a parcel but its model.
template <class Archive, class AnyParcel>
void transfer(Archive& archive, AnyParcel& parcel) {
  auto& tally = parcel.tally;
  archive(parcel.task.members, parcel.started, parcel.paused, tally.bins, tally.marks, tally.ranks,
          tally.records);
}

}  // namespace carom::engine
