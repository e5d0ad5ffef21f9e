#include "kernels/tally.hpp"

#include <algorithm>
#include <functional>

namespace carom {

Tally::Tally(const Model& model, u64 members)
    : bins(model.bins),
      marks(model.bitmap_words * (model.bitmap_per_member ? members : 1)),
      ranks(kRanks),
      records(model.record_fields * members) {}

void Tally::carry(const Model& model) {
  for (const Moments& moments : model.moments) {
    for (u32 i = 0; i < Moments::kSums; ++i) fixed_sum::carry(&bins[moments.sum_at(i)]);
  }
}

void Tally::append(const Model& model, const Tally& next) {
  carry(model);
  std::ranges::transform(bins, next.bins, bins.begin(), std::plus{});
  carry(model);
  if (!model.bitmap_per_member)
    std::ranges::transform(marks, next.marks, marks.begin(), std::bit_or{});
  ranks.insert(ranks.end(), next.ranks.begin(), next.ranks.end());
  std::ranges::sort(ranks, std::greater{});
  ranks.resize(kRanks);
  records.insert(records.end(), next.records.begin(), next.records.end());
}

bool Tally::operator==(const Tally& other) const {
  // Records may hold NaN.
  return bins == other.bins && marks == other.marks && ranks == other.ranks &&
         std::ranges::equal(std::as_bytes(std::span(records)),
                            std::as_bytes(std::span(other.records)));
}

}  // namespace carom
