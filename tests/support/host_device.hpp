#pragma once

#include <functional>

#include "kernels/gpu/device.hpp"

namespace carom::test {

/// Changes the text of a header before it is compiled.
using Mutation = std::function<std::string(std::string text)>;

/// Stands in for a GPU: builds a kernel's own source with the host's compiler, and runs it in
/// blocks of one thread.
std::unique_ptr<gpu::Device> host_device(Mutation mutation = {}, std::size_t free_bytes = 1 << 30);

}  // namespace carom::test
