#pragma once

#include <span>
#include <string>
#include <string_view>

#include "kernels/backend.hpp"

namespace carom::gpu {

constexpr const char* kKernelName = "carom_advance";

/// The kernel for a model. It holds the model's structure and none of its values, so all models of
/// one structure share it. Its parameters are a Launch, the system's Settings, and the table.
std::string kernel_source(const Model& model);

struct Header {
  const char* path;
  const char* text;
};

/// The headers that a kernel may include.
std::span<const Header> kernel_headers();

}  // namespace carom::gpu
