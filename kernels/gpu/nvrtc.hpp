#pragma once

#include <string>

namespace carom::gpu {

struct Binary {
  std::string image;  ///< A cubin, or PTX for a GPU that is newer than the compiler.
  std::string log;    ///< With the kernel's registers and spills.
};

/// The compiler's version and options, and the headers: all that decides a Binary but its source.
/// Like `compile`, it throws std::runtime_error if NVRTC cannot be loaded.
std::string compiler_identity();

/// `architecture` is 90 for compute capability 9.0. This needs no GPU.
Binary compile(const std::string& source, int architecture);

}  // namespace carom::gpu
