#pragma once

#include <cstddef>

namespace carom::scene {

/// For a scene file, and for each file of vertices.
inline constexpr std::size_t kMaxFileBytes = std::size_t{4} << 20;
/// Each edge of a polygon is a piece.
inline constexpr std::size_t kMaxPieces = 10'000;
/// It bounds the depth to which parameters can depend on one another.
inline constexpr std::size_t kMaxParameters = 1'000;

// A product of three numbers within these magnitudes neither overflows nor underflows.
inline constexpr double kMinMagnitude = 1e-100;
inline constexpr double kMaxMagnitude = 1e100;

}  // namespace carom::scene
