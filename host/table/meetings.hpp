#pragma once

#include <vector>

#include "host/table/curve.hpp"

namespace carom::table {

struct Meeting {
  Point point;
  bool crosses;  ///< As opposed to touching, or ending there.
};

struct MeetingReach {
  Exact end;    ///< An end this close to a curve lies on it.
  Exact touch;  ///< Curves that miss or overlap each other by less are tangent.
};

/// Where two curves meet. Of a stretch that they share, only the ends are given.
std::vector<Meeting> meetings(const Curve& a, const Curve& b, const MeetingReach& reach);

}  // namespace carom::table
