#pragma once

#include <cstring>
#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "carom/billiard/billiard.hpp"
#include "carom/obstacle_types.hpp"

namespace carom {

/// A scene and its options, compiled to what a back end runs.
struct Model {
  billiard::Structure structure;
  billiard::Settings settings;
  std::variant<std::vector<double>, std::vector<float>> table;
  std::vector<u32> lists;
  std::vector<billiard::GivenStart> starts;

  u32 bins = 0;          ///< Of all histograms together.
  u64 bitmap_words = 0;  ///< In one bitmap of marks.
  bool bitmap_per_member = false;

  /// How far apart the bitmaps of successive members lie.
  u64 bitmap_stride() const { return bitmap_per_member ? bitmap_words : 0; }

  /// Calls `use` with the model as a System in host memory, in the model's precision.
  template <class Use>
  auto with_system(Use use) const {
    return std::visit(
        [&]<class Scalar>(const std::vector<Scalar>& words) {
          return use(billiard::Billiard<Scalar>{
              structure,
              settings,
              {words.data(), words.data(), lists.data(),
               reinterpret_cast<const double*>(starts.data()), ask_added_obstacle<Scalar>}});
        },
        table);
  }
};

struct MemberRange {
  u64 first = 0;
  u64 count = 0;
};

/// All that a run of some members leaves behind.
struct Tally {
  Tally(const Model& model, const MemberRange& members)
      : bins(model.bins),
        marks(model.bitmap_words * (model.bitmap_per_member ? members.count : 1)) {}

  bool operator==(const Tally& other) const {
    static_assert(std::has_unique_object_representations_v<Totals>);
    return std::memcmp(&totals, &other.totals, sizeof totals) == 0 && bins == other.bins &&
           marks == other.marks;
  }

  Totals totals;
  std::vector<u64> bins;
  std::vector<u32> marks;
};

/// Told, often, how many members have finished and how many events have passed. It may throw, which
/// ends the run.
using Progress = std::function<void(u64 members, u64 events)>;

/// Something that runs ensembles. Every back end gives the same Tally, bit for bit.
class Backend {
 public:
  virtual ~Backend() = default;
  virtual std::string name() const = 0;
  virtual Tally run(const Model& model, const MemberRange& members, const Progress& progress) = 0;
};

}  // namespace carom
