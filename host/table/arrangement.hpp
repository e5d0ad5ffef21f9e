#pragma once

#include "host/table/meetings.hpp"
#include "host/table/pieces.hpp"

namespace carom::table {

/// A stretch of a piece between two points where it meets others.
struct Span : Link {
  std::size_t piece = 0;
  /// The spans that lie on this one, itself included, as an index of Arrangement::stacks.
  std::size_t stack = 0;
  bool along_stack = true;  ///< Whether it runs the way that the first of them does.
};

/// Where two pieces cross, or where a traced curve meets itself in any way.
struct Crossing {
  std::size_t first_piece, second_piece;
  Point point;
};

/// Pieces cut wherever they meet, so that each span has one region on either side.
struct Arrangement {
  std::vector<Span> spans;  ///< In the order of the pieces, and along each.
  std::vector<std::vector<std::size_t>> stacks;
  std::vector<Crossing> crossings;
};

struct TooManyCrossings : std::exception {};

/// Throws TooManyCrossings.
Arrangement arrange(const Drawing& drawing, const MeetingReach& reach);

}  // namespace carom::table
