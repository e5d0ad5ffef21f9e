#pragma once

#include <functional>

#include "carom/error.hpp"
#include "carom/options.hpp"
#include "carom/result.hpp"
#include "carom/scene.hpp"

// The commands, as the command line calls them. Each throws InputError for bad input before it
// does any work, and std::runtime_error if a device fails.

namespace carom {

std::string_view version();

/// Advances an ensemble, and gives its statistics and those of its observers.
Result run(const Scene& scene, const Options& options = {});

/// A collision, with the velocity after it, a sample in flight, a ball or a tree's node.
struct TraceRow {
  double t, x, y, vx, vy;
  int obstacle;  ///< −1 in flight, where the two that follow are on the section, or NaN.
  double arc_length, sin_phi;

  int body = -1;  ///< The ball or node, to which all that follows belongs.
  double z = 0, vz = 0, radius = 0, mass = 0;
  std::int64_t colour = 0;
  int door = 0;      ///< That it left by, from 1.
  std::string node;  ///< The name of a node.
};

/// Replays one member of the `run` with the same options, bit for bit.
Result trace(const Scene& scene, const Options& options,
             const std::function<void(const TraceRow&)>& on_row);

/// The share of the boundary map, and of the flow, that an orbit visits or, without one, that is
/// chaotic.
Result portion(const Scene& scene, const Options& options = {});

/// Checks the back ends against each other, the wide-precision reference, and closed forms.
Result validate(const Scene& scene, const Options& options = {});

/// Minimises the scene's loss over `options.vary`. The result is the run at the best parameters,
/// which its provenance gives.
Result optimize(const Scene& scene, const Options& options);

struct Devices {
  std::vector<Isa> isas;  ///< Fastest last.
  unsigned threads = 1;
  std::vector<std::string> gpus;
  std::string why_no_gpu;
};

Devices devices();

}  // namespace carom
