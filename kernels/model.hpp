#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "carom/billiard/billiard.hpp"
#include "carom/flow/dynamics.hpp"
#include "carom/obstacle_types.hpp"

namespace carom {

namespace spheres {
struct Settings;
}

namespace tree {
struct Settings;
}

/// A scene and its options, compiled to what a back end runs.
struct Model {
  billiard::Structure structure;
  billiard::Settings settings;
  std::variant<std::vector<double>, std::vector<float>> table;
  std::vector<u32> lists;
  std::vector<billiard::GivenStart> starts;
  std::vector<double> numbers;
  std::optional<flow::Dynamics> dynamics;    ///< It selects the integrator,
  std::shared_ptr<spheres::Settings> world;  ///< this worlds of balls, which have no table,
  std::shared_ptr<tree::Settings> tree;      ///< and this trees, whose table holds their laws.

  u32 bins = billiard::kBinsOfEveryRun;  ///< Of all sums and histograms together.
  std::vector<Moments> moments{billiard::lifetimes()};
  u64 bitmap_words = 0;  ///< In one bitmap of marks.
  bool bitmap_per_member = false;
  u64 record_fields = 0;

  // Each makes room for an observer, and gives its place. A GPU keeps the first bins in shared
  // memory, so the most contended should be placed first.

  u32 place_bins(u32 count) { return std::exchange(bins, bins + count); }

  Moments place_moments(u32 count) {
    const Moments first{place_bins(count * Moments::kBins)};
    for (u32 i = 0; i < count; ++i) moments.push_back(first[i]);
    return first;
  }

  template <class Record>
  u32 place_numbers(const std::vector<Record>& records) {
    // Only a record without padding, whose bytes are all its own, can be cast as a constant.
    [[maybe_unused]] constexpr auto kWords =
        std::bit_cast<std::array<u64, sizeof(Record) / sizeof(u64)>>(Record{});
    const auto first = static_cast<u32>(numbers.size());
    const std::span words(reinterpret_cast<const double*>(records.data()),
                          std::span(records).size_bytes() / sizeof(double));
    numbers.insert(numbers.end(), words.begin(), words.end());
    return first;
  }

  template <class Record>
  series::List place_list(const std::vector<Record>& records) {
    const series::List list{static_cast<u32>(lists.size()), static_cast<u32>(records.size())};
    const std::span words(reinterpret_cast<const u32*>(records.data()),
                          std::span(records).size_bytes() / sizeof(u32));
    lists.insert(lists.end(), words.begin(), words.end());
    return list;
  }

  Ladder place_ladder(const std::vector<double>& rungs) {
    return {place_numbers(rungs), static_cast<u32>(rungs.size())};
  }

  int place_record() {
    structure.observers.records = true;
    return static_cast<int>(record_fields++);
  }

  /// How far apart the bitmaps of successive members lie.
  u64 bitmap_stride() const { return bitmap_per_member ? bitmap_words : 0; }

  /// That one task may have.
  u64 most_members() const {
    constexpr u64 kBitmapWords = u64{1} << 25;
    return bitmap_per_member ? kBitmapWords / bitmap_words : fixed_sum::kMostTerms;
  }

  bool is_single() const { return std::holds_alternative<std::vector<float>>(table); }

  std::span<const std::byte> table_bytes() const {
    return std::visit([](const auto& words) { return std::as_bytes(std::span(words)); }, table);
  }

  template <class Scalar>
  Inputs<Scalar> inputs(const std::vector<Scalar>& words) const {
    return {words.data(),   words.data(),
            lists.data(),   reinterpret_cast<const double*>(starts.data()),
            numbers.data(), ask_added_obstacle<Scalar>};
  }

  /// Calls `use` with the model as a billiard in host memory, in the model's precision.
  template <class Use>
  auto with_system(Use use) const {
    return std::visit(
        [&]<class Scalar>(const std::vector<Scalar>& words) {
          return use(billiard::Billiard<Scalar>{structure, settings, inputs(words)});
        },
        table);
  }
};

}  // namespace carom
