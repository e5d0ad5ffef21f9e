#pragma once

#include "carom/spheres/team.hpp"

namespace carom::spheres {

/// The balls by the times of their next events, as a tournament. Ties go to the lowest ball.
template <class Scalar>
struct Queue {
  struct Entry {
    Scalar time;
    int ball;
  };

  Entry* entries;  ///< The winner is at 1, and the entries under n at 2n and 2n + 1.
  int leaves;

  static CAROM_FN int leaves_for(int balls) {
    int count = 1;
    while (count < balls) count *= 2;
    return count;
  }

  CAROM_FN const Entry& first() const { return entries[1]; }

  CAROM_FN void clear() const {
    for (int node = 1; node < 2 * leaves; ++node) entries[node] = {Event<Scalar>::kNever, 0};
  }

  CAROM_FN void set(int ball, Scalar time) const {
    int node = leaves + ball;
    entries[node] = {time, ball};
    for (; node > 1; node /= 2) {
      const Entry rival = entries[node ^ 1];
      // In arithmetic, as a branch would be mispredicted half the time. With a `<`, GCC shares the
      // comparison with `min`, and makes one after all.
      const int loses =
          static_cast<int>(rival.time <= time) & (static_cast<int>(rival.time != time) | node);
      ball ^= (ball ^ rival.ball) & -loses;
      time = min(rival.time, time);
      entries[node / 2] = {time, ball};
    }
  }
};

}  // namespace carom::spheres
