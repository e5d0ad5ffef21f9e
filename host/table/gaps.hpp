#pragma once

#include "host/table/pieces.hpp"

namespace carom::table {

/// The free ends of a drawing, those that lie on no other piece, and the errors that they cause.
class Gaps {
 public:
  Gaps(const scene::Description& scene, const Drawing& drawing);

  /// Throws if two free ends are so close that they were probably meant to meet.
  void refuse_narrow() const;
  /// Throws, because this piece is in no closed table. Names the likeliest gap.
  [[noreturn]] void refuse_open(std::size_t piece) const;

 private:
  struct End {
    Point point;
    const scene::Obstacle* obstacle;
    bool of_image;
  };

  std::string describe(const End& first, const End& second) const;

  const scene::Description& scene_;
  const Drawing& drawing_;
  std::vector<End> ends_;
};

}  // namespace carom::table
