#pragma once

#include "tests/support/scenes.hpp"

namespace carom::test {

/// The original tree, but for these keys.
inline Scene tree_with(std::string_view keys, std::string_view parameters = "") {
  return Scene::parse(fmt::format("[parameters]\n{}\n[tree]\n{}\n", parameters, keys));
}

inline Scene tree_in(double wavelength, double magnitude) {
  return tree_with(fmt::format("wavelength = {}\nwind_magnitude = {}", wavelength, magnitude));
}

}  // namespace carom::test
