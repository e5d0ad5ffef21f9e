#include <stdexcept>

#include "kernels/gpu/device.hpp"

namespace carom::gpu {

Survey survey() {
  return {.why_none = "carom was built without the CUDA toolkit, for the CPU only"};
}

std::unique_ptr<Device> open_device(int /*index*/) { throw std::runtime_error(survey().why_none); }

}  // namespace carom::gpu
