#pragma once

#include <cstddef>

namespace carom::scene {

/// For a scene file, and for each file of vertices or scatterers.
inline constexpr std::size_t kMaxFileBytes = std::size_t{64} << 20;
/// Enough for the most pieces, each in a table of its own.
inline constexpr std::size_t kMaxValues = 10'000'000;
/// Each element of a list has a copy of its key.
inline constexpr std::size_t kMaxKeyBytes = 256;
/// Of a dotted key. It bounds the parser's stack.
inline constexpr std::size_t kMaxKeyParts = 16;

/// Each edge of a polygon is a piece.
inline constexpr std::size_t kMaxPieces = 1'000'000;
/// Each forecast of a ball tests them all.
inline constexpr std::size_t kMaxPiecesAmongBalls = 4096;
/// Of walls with one another, those of a lattice's images included.
inline constexpr std::size_t kMaxCrossings = 500'000;
/// Each is counted in a bin of its own.
inline constexpr std::size_t kMaxDoors = 1'000;
/// It bounds the depth to which parameters can depend on one another.
inline constexpr std::size_t kMaxParameters = 1'000;

/// A pack of trees then takes 170 MB.
inline constexpr int kMaxNodes = 1 << 17;

// A product of three numbers within these magnitudes neither overflows nor underflows.
inline constexpr double kMinMagnitude = 1e-100;
inline constexpr double kMaxMagnitude = 1e100;

}  // namespace carom::scene
