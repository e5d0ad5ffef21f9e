#pragma once

#include "carom/carom.hpp"

namespace carom::cli {

/// What a rate counts. Collisions say little of the work under a force, or in a stepped world.
enum class Work : std::uint8_t { kCollisions, kOrbits, kSteps };

struct Workload {
  std::string name;
  std::string scene;
  std::vector<std::pair<std::string, std::string>> options;
  Result (*command)(const Scene&, const Options&) = run;
  std::function<std::string()> text;  ///< Of the scene, if it is not built in.
  Work work = Work::kCollisions;
  std::uint64_t least_members = 256;

  Scene load() const { return text ? Scene::parse(text()) : Scene::load(scene); }
  Options over(Options given) const;
  /// Forces take only doubles.
  bool allows(const Options& given) const {
    return work != Work::kOrbits || given.precision != Precision::kF32;
  }
};

/// All that `carom bench` times.
std::vector<Workload> workloads();

}  // namespace carom::cli
