#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "carom/error.hpp"
#include "carom/result.hpp"

namespace carom {

namespace engine {
class Cluster;
}

enum class Precision : std::uint8_t { kF64, kF32 };
enum class Device : std::uint8_t { kAuto, kCpu, kGpu };
enum class Isa : std::uint8_t { kPortable, kAvx2, kAvx512 };
enum class Observer : std::uint8_t {
  kBoundaryMap,
  kDensity,
  kFlightTimes,
  kLyapunov,
  kEscape,
  kFarField,
  kRecurrence,
  kSection,
  kDiffusion,
  kPhaseSpace,
  kEnergy,
  kSpeeds,
  kPairCorrelation,
  kColours,
  kPeriod,
};
enum class Optimizer : std::uint8_t { kSearch, kDescent };

/// x, y, vx, vy.
using Start = std::array<double, 4>;

struct GridSize {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
};

/// Uniform in position and direction: the invariant measure of the flow.
struct UniformStarts {};
/// Uniform in arc length and sin φ: the invariant measure of the boundary map.
struct BoundaryStarts {};
/// The centres of a grid over arc length (width) and sin φ (height).
struct GridStarts {
  GridSize size;
};
/// The boundary's measure on the door of this name, or on all doors, heading inwards.
struct DoorStarts {
  std::optional<std::string> name;
};
/// From one point, in all directions.
struct PointStarts {
  std::array<double, 2> point{};
  Location where{"--starts"};
};
/// One member for each row of a CSV or .npy file.
struct FileStarts {
  std::filesystem::path path;
};
/// One member for each element.
struct ListedStarts {
  std::vector<Start> rows;
};
/// The rows of an array that outlives the command, one after another. They are read as a file's
/// are.
struct ArrayStarts {
  std::span<const double> numbers;
  std::size_t columns = 4;
};
/// Member 0 starts here; any further members start next to it.
struct SingleStart {
  Start start{};
  Location where{"--start"};
};
using Starts = std::variant<UniformStarts, BoundaryStarts, GridStarts, DoorStarts, FileStarts,
                            ListedStarts, SingleStart, PointStarts, ArrayStarts>;

/// A segment, for a Poincaré section of the flights that cross it from right to left.
struct SectionLine {
  std::array<double, 2> from{}, to{};
};

/// A box of the boundary map.
struct BoundaryRegion {
  std::array<double, 2> arc_length{}, sin_phi{-1, 1};
};
struct DiskRegion {
  std::array<double, 2> center{};
  double radius = 0;
};
struct BoxRegion {
  std::array<double, 2> low{}, high{};
};
using Region = std::variant<BoundaryRegion, DiskRegion, BoxRegion>;

/// Ranges, from low to high, for any of a node's x, y, vx and vy.
using Window = std::array<std::optional<std::array<double, 2>>, 4>;

/// The values that one of a scene's parameters takes in turn.
struct Sweep {
  std::string parameter;
  std::vector<double> values;
};
inline constexpr std::size_t kMaxSweepPoints = std::size_t{1} << 20;

/// A parameter that `optimize` may change, and how far.
struct Variation {
  std::string parameter;
  double low = -HUGE_VAL, high = HUGE_VAL;
};

/// What to run. An option left empty comes from the scene's [run] table, or else is the default.
struct Options {
  std::optional<std::uint64_t> members;
  std::optional<std::uint64_t> collisions;
  std::optional<double> time;
  std::optional<Starts> starts;
  std::optional<std::uint64_t> seed;
  std::optional<Precision> precision;
  std::optional<std::set<Observer>> observe;
  std::optional<GridSize> bins;
  std::optional<SectionLine> section;  ///< It turns on its observer,
  std::optional<Region> region;        ///< and this one recurrence.
  std::vector<Sweep> sweeps;           ///< Every combination is a point; the last changes fastest.

  std::optional<double> tolerance;  ///< Of each of the integrator's steps.

  std::optional<double> box;            ///< For portion: the side of a box.
  std::optional<std::uint64_t> member;  ///< For trace: the member to replay.
  std::optional<double> every;          ///< For trace: the time between rows.

  std::optional<std::uint64_t> steps;  ///< The length of a run in a stepped world, or of a tree.
  std::vector<std::string> gradient;   ///< The parameters to differentiate the loss by.

  // For trees.
  std::optional<std::vector<std::string>> nodes;  ///< To trace or observe: "T", "TL", ... or "all".
  std::optional<Window> window;

  // For optimize.
  std::vector<Variation> vary;
  std::optional<Optimizer> optimizer;
  std::optional<std::uint64_t> evaluations;  ///< That the search may take.
  std::optional<std::uint64_t> iterations;   ///< Of descent,
  std::optional<double> rate;                ///< each of which subtracts this times the gradient.

  // For plot.
  std::optional<std::string> picture;
  std::optional<std::string> closed_form;  ///< A formula of the parameters, drawn with a sweep.
  bool colours_by_speed = false;
  std::optional<std::uint64_t> frames;
  std::optional<std::uint64_t> width;  ///< In pixels.

  // These change the speed and never the result.
  std::optional<Device> device;
  std::optional<Isa> isa;
  std::optional<std::uint64_t> threads;
  std::optional<std::uint64_t> chunk;  ///< Members that a thread or GPU takes at a time.

  // For run and portion.
  std::optional<std::filesystem::path> checkpoints;  ///< The folder to keep them in.
  std::optional<double> checkpoint_every;            ///< In seconds.
  bool resume = false;                               ///< From those in the folder, if it has any.
  /// Asked often, from any thread. True ends the command with a checkpoint and a partial result.
  std::function<bool()> should_stop;

  engine::Cluster* cluster = nullptr;  ///< The other ranks of carom-mpi.

  /// Called at once with those of the result's warnings that cannot wait for its end.
  std::function<void(const std::string&)> on_warning;
  /// Called once the input has been found good, before any work.
  std::function<void(const Provenance&)> on_start;
  /// Called about ten times a second, from one thread at a time, with the share of the work done
  /// and the collisions, or a tree's steps, so far. An exception from it ends the command.
  std::function<void(double share, std::uint64_t collisions)> on_progress;

  /// Sets an option from its text, as on the command line: set("members", "1e6").
  void set(std::string_view name, std::string_view text, const Location& where);
};

std::string_view name_of(Precision precision);
std::string_view name_of(Isa isa);
std::string_view name_of(Observer observer);

}  // namespace carom
