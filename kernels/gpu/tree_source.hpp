#pragma once

#include <span>
#include <string>

#include "kernels/backend.hpp"

namespace carom::gpu {

/// The kernel for tasks that are all trees.
std::string tree_source(std::span<const Task> tasks);

}  // namespace carom::gpu
