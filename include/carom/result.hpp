#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace carom {

struct Estimate {
  std::string name;
  double value = 0;
  std::optional<double> error;  ///< One standard error; none for a single member.
  std::string unit;
  std::string note;
  std::string list;  ///< The result that it is an entry of, as `gradient[x0]` is of `gradient`.
};

/// Every member is counted once, as one of the fates from `completed` on. `corners` counts
/// collisions.
struct MemberCounts {
  std::uint64_t members = 0;
  std::uint64_t collisions = 0;
  std::uint64_t completed = 0;
  std::uint64_t escaped = 0;
  std::uint64_t capped = 0;
  std::uint64_t pinned = 0;
  std::uint64_t lost = 0;
  std::uint64_t frozen = 0;
  std::uint64_t corners = 0;
  std::uint64_t settled = 0;
  std::uint64_t singular = 0;
  std::uint64_t steps = 0;  ///< Of trees, which have no collisions.
};

struct Axis {
  std::string name;
  std::vector<double> edges;  ///< One more than it has bins.
};

/// A histogram, or a number for each member, in C order, with its slowest axis first.
struct Array {
  std::string name;
  std::string unit;
  std::vector<Axis> axes;
  std::variant<std::vector<std::uint64_t>, std::vector<double>, std::vector<std::uint8_t>,
               std::vector<std::int32_t>>
      values;
};

struct Sheet {
  std::string name;
  std::vector<std::string> columns;
  std::vector<std::vector<double>> rows;
  bool is_curve = false;  ///< Whether a few of its rows give an idea of all.
};

struct Check {
  std::string name;
  bool passed = false;
  std::string detail;
};

/// What it takes to repeat a run.
struct Provenance {
  std::string version;
  std::string command;
  std::string device;
  std::string precision;
  std::uint64_t seed = 0;
  std::string starts;
  std::optional<std::uint64_t> collisions;
  std::optional<double> time;
  std::string scene;
  std::string scene_text;
  std::map<std::string, double> parameters;
  std::vector<std::string> swept;   ///< The parameters that a sweep changes.
  std::vector<std::string> doors;   ///< Their names, from door 1 on.
  std::optional<double> tolerance;  ///< Only where there is an integrator.
  std::string inputs;               ///< A hash of all that decides the results.
  std::optional<std::uint64_t> steps;
  std::vector<std::string> varied;  ///< By `optimize`, whose `parameters` are the best it found.
  int dimensions = 2;
  std::uint64_t balls = 0;  ///< In each world. Zero for a particle, or where a sweep changes it.
  bool is_tree = false;
};

struct Result {
  MemberCounts counts;
  std::vector<Estimate> estimates;
  std::vector<Array> arrays;
  std::vector<Sheet> sheets;
  std::vector<Check> checks;
  std::vector<std::string> warnings;
  std::string digest;  ///< A hash of every member's final state.
  double seconds = 0;
  Provenance provenance;
  /// The result of each point, whose provenance has only its parameters and length. That of the
  /// whole sweep has their counts and checks, and no estimates.
  std::vector<Result> sweep;
  /// It was stopped, and has the counts and estimates so far, but no arrays or tables.
  bool is_partial = false;

  // Each throws std::out_of_range if there is none of that name.
  const Estimate& estimate(std::string_view name) const;
  const Array& array(std::string_view name) const;
  const Sheet& sheet(std::string_view name) const;

  /// No member was lost or frozen, not all were singular, and every check passed.
  bool succeeded() const;
};

}  // namespace carom
