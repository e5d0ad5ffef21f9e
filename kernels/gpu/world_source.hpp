#pragma once

#include <span>
#include <string>

#include "kernels/backend.hpp"

namespace carom::gpu {

/// The threads that share a world: one for a few balls, and a warp or a block for more.
u32 team_of(std::span<const Task> tasks);

/// The kernel for tasks that are all worlds.
std::string world_source(std::span<const Task> tasks);

}  // namespace carom::gpu
