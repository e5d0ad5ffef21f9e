#pragma once

#include <filesystem>

#include "host/scene/parameters.hpp"

namespace carom::scene {

/// What the values in a scene refer to: formulas to its parameters, and paths to its folder.
struct Context {
  Parameters parameters;
  std::filesystem::path folder;
};

/// An obstacle's `center`, where it may be left out.
inline Vec2<double> center_of(const Value& obstacle, const Context& context) {
  const Value* center = obstacle.find("center");
  return center != nullptr ? context.parameters.point(*center) : Vec2<double>{};
}

}  // namespace carom::scene
