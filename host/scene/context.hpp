#pragma once

#include <filesystem>

#include "host/scene/parameters.hpp"

namespace carom::scene {

/// What the values in a scene refer to: formulas to its parameters, and paths to its folder.
struct Context {
  Parameters parameters;
  std::filesystem::path folder;
};

}  // namespace carom::scene
