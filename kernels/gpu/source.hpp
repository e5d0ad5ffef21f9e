#pragma once

#include <span>
#include <string>
#include <string_view>

#include "kernels/backend.hpp"

namespace carom::gpu {

constexpr const char* kKernelName = "carom_advance";

/// The kernel for some tasks. It holds as much of their structure as they share, and none of their
/// values. Its parameters are a Launch, and the first model's Settings and table.
std::string kernel_source(std::span<const Task> tasks);

struct Header {
  const char* path;
  const char* text;
};

/// The headers that a kernel may include.
std::span<const Header> kernel_headers();

}  // namespace carom::gpu
