#pragma once

#include <span>
#include <vector>

#include "kernels/tally.hpp"

namespace carom {

struct MemberRange {
  u64 first = 0;
  u64 count = 0;  ///< A back end takes at most Model::most_members.
};

/// Some members of one model.
struct Task {
  const Model* model;
  MemberRange members;
};

/// A task, and how far it has come. Any back end can go on from where any other has left it.
struct Parcel {
  Task task;
  /// So many of its first members have finished or are paused. The others wait.
  u64 started = 0;
  /// Members between two bursts, as a GPU thread holds them, in any order.
  std::vector<std::byte> paused;
  Tally tally;  ///< It takes no memory before `open`.

  u64 paused_count() const { return paused.empty() ? 0 : paused.size() / paused_bytes(); }
  u64 waiting() const { return task.members.count - started; }
  u64 unfinished() const { return paused_count() + waiting(); }
  bool is_finished() const { return paused.empty() && waiting() == 0; }

  /// Of each paused member.
  u64 paused_bytes() const;
  std::span<const std::byte> paused_member(u64 i) const;
  double paused_index(u64 i) const;
  u64 paused_events() const;

  void open();
  /// Keeps its members up to so many unfinished ones, and gives away the rest.
  Parcel split(u64 kept);
};

}  // namespace carom
