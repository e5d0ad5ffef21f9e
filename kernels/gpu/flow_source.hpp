#pragma once

#include <string>

#include "kernels/backend.hpp"

namespace carom::gpu {

/// Defines `Code`, for a flow::Flow. A small program that all tasks share is written out, so that
/// its series can live in registers. Its numbers stay values.
std::string flow_source(std::span<const Task> tasks);

}  // namespace carom::gpu
