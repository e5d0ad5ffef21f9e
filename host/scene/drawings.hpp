#pragma once

#include <filesystem>

#include "host/scene/value.hpp"

namespace carom::scene {

/// Replaces each obstacle of the type "dxf" by those that its file holds.
void expand_drawings(Value& root, const std::filesystem::path& folder);

}  // namespace carom::scene
