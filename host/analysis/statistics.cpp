#include "host/analysis/statistics.hpp"

namespace carom::analysis {
namespace {

struct Sums {
  Wide x, y, xx, xy, yy;
};

Measured ratio_of(const Sums& sums, u64 members) {
  const Wide ratio = sums.x / sums.y;
  if (members < 2) return {static_cast<double>(ratio)};
  const auto count = static_cast<Wide>(members);
  const Wide residuals = max(sums.xx - 2 * ratio * sums.xy + ratio * ratio * sums.yy, Wide{0});
  return {static_cast<double>(ratio),
          static_cast<double>(sqrt(residuals * count / (count - 1)) / sums.y)};
}

}  // namespace

Measured Measured::operator*(double factor) const {
  return {value * factor, error ? std::optional(*error * factor) : std::nullopt};
}

Estimate Measured::named(std::string name, std::string unit, std::string note) const {
  return {std::move(name), value, error, std::move(unit), std::move(note)};
}

std::optional<Measured> ratio_of(const Moments& sums, u64 members) {
  if (sums.y.value<Wide>() == 0) return std::nullopt;
  return ratio_of(Sums{sums.x.value<Wide>(), sums.y.value<Wide>(), sums.xx.value<Wide>(),
                       sums.xy.value<Wide>(), sums.yy.value<Wide>()},
                  members);
}

Measured mean_of(const Moments& sums, u64 members) {
  const auto count = static_cast<Wide>(members);
  const auto x = sums.x.value<Wide>();
  return ratio_of(Sums{x, count, sums.xx.value<Wide>(), x, count}, members);
}

Measured share_of(u64 count, u64 members) {
  const auto some = static_cast<Wide>(count);
  const auto all = static_cast<Wide>(members);
  return ratio_of(Sums{some, all, some, some, all}, members);
}

u64 sound_members(const Counts& counts) {
  return counts[Fate::kCompleted] + counts[Fate::kEscaped] + counts[Fate::kCapped];
}

}  // namespace carom::analysis
