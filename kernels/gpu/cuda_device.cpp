#include <cuda.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "kernels/gpu/collectives.hpp"
#include "kernels/gpu/cuda_check.hpp"
#include "kernels/gpu/device.hpp"
#include "kernels/gpu/kernel_cache.hpp"
#include "kernels/gpu/nvrtc.hpp"
#include "kernels/gpu/shared_library.hpp"
#include "kernels/gpu/source.hpp"

namespace carom::gpu {
namespace {

/// Before 12.8, only the driver's own interface loads code that was compiled at run time.
const SharedLibrary& driver() {
  static const SharedLibrary library({"libcuda.so.1"}, "the GPU needs NVIDIA's driver");
  return library;
}

void check_driver(CUresult result) {
  if (result == CUDA_SUCCESS) return;
  const char* cause = nullptr;
  CAROM_IMPORT(driver(), cuGetErrorString)(result, &cause);
  throw std::runtime_error(std::string("CUDA driver: ") +
                           (cause != nullptr ? cause : "unknown error"));
}

cudaDeviceProp properties_of(int index) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, index));
  return properties;
}

/// Makes the device's context current, for the runtime and the driver alike.
cudaDeviceProp make_current(int index) {
  check(cudaSetDevice(index));
  return properties_of(index);
}

class CudaDevice : public Device {
 public:
  explicit CudaDevice(int index)
      : index_(index), compiler_(compiler_identity()), properties_(make_current(index)) {}
  ~CudaDevice() override { cudaSetDevice(index_); }

  std::string name() const override { return properties_.name; }

  void select() override { check(cudaSetDevice(index_)); }

  std::size_t free_bytes() const override {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total));
    return free;
  }

  Buffer allocate(std::size_t bytes) override {
    if (bytes == 0) return nullptr;
    void* memory = nullptr;
    const cudaError_t status = cudaMalloc(&memory, bytes);
    if (status == cudaErrorMemoryAllocation) {
      cudaGetLastError();  // Or else CUB would report it in a later run.
      throw std::runtime_error(fmt::format(
          "GPU {} has too little memory: the run needs another {} MiB, and {} are free. Use fewer "
          "bins, starts or points, or --device cpu",
          index_, (bytes >> 20) + 1, free_bytes() >> 20));
    }
    check(status);
    Buffer buffer(memory, cudaFree);
    check(cudaMemset(memory, 0, bytes));
    return buffer;
  }

  void upload(void* to, std::span<const std::byte> from) override {
    if (!from.empty()) check(cudaMemcpy(to, from.data(), from.size(), cudaMemcpyHostToDevice));
  }

  void download(std::span<std::byte> to, const void* from) override {
    if (!to.empty()) check(cudaMemcpy(to.data(), from, to.size(), cudaMemcpyDeviceToHost));
  }

  void load(const std::string& source) override {
    if (source == loaded_source_) return;
    const int architecture = 10 * properties_.major + properties_.minor;
    const std::string image =
        cached(default_cache_folder(), compiler_ + std::to_string(architecture) + source,
               [&] { return compile(source, architecture).image; });
    CUmodule module = nullptr;
    check_driver(CAROM_IMPORT(driver(), cuModuleLoadData)(&module, image.data()));
    module_ = {module, CAROM_IMPORT(driver(), cuModuleUnload)};
    check_driver(CAROM_IMPORT(driver(), cuModuleGetFunction)(&kernel_, module, kKernelName));
    check_driver(CAROM_IMPORT(driver(), cuFuncSetAttribute)(
        kernel_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
        static_cast<int>(shared_bins() * sizeof(u32))));
    loaded_source_ = source;
  }

  u32 shared_bins() const override {
    const std::size_t bytes = properties_.sharedMemPerMultiprocessor / kBlocksPerProcessor -
                              properties_.reservedSharedMemPerBlock;
    return static_cast<u32>(std::min(bytes, properties_.sharedMemPerBlockOptin) / sizeof(u32));
  }

  void launch(const Launch& launch, const void* settings, const void* table) override {
    const auto shared_bytes = static_cast<unsigned>(launch.shared_bins * sizeof(u32));
    // Each block clears and flushes its bins, so no more are launched than run at once.
    const u32 threads = launch.block_size();
    int resident = 0;
    check_driver(CAROM_IMPORT(driver(), cuOccupancyMaxActiveBlocksPerMultiprocessor)(
        &resident, kernel_, static_cast<int>(threads), shared_bytes));
    const unsigned blocks =
        std::min((launch.occupied - 1) / (threads / launch.team) + 1,
                 static_cast<unsigned>(resident * properties_.multiProcessorCount));
    std::array<const void*, 3> parameters{&launch, settings, table};
    check_driver(CAROM_IMPORT(driver(), cuLaunchKernel)(
        kernel_, blocks, 1, 1, threads, 1, 1, shared_bytes, nullptr,
        const_cast<void**>(parameters.data()), nullptr));
  }

  Pulse reduce(const Launch& launch) override { return collectives_.reduce(launch); }
  void partition(const Launch& launch, u32* sorted) override {
    collectives_.partition(launch, sorted);
  }

 private:
  int index_;
  std::string compiler_;
  cudaDeviceProp properties_;
  Collectives collectives_{*this};
  std::string loaded_source_;
  std::shared_ptr<CUmod_st> module_;
  CUfunction kernel_ = nullptr;
};

}  // namespace

Survey survey() {
  // Without a driver the runtime reports an old one, so its version is asked first.
  int driver_version = 0;
  check(cudaDriverGetVersion(&driver_version));
  if (driver_version == 0) return {.why_none = "no NVIDIA driver is installed"};

  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorNoDevice) return {.why_none = "the NVIDIA driver finds no GPU"};
  if (status != cudaSuccess) {
    return {.why_none = fmt::format(
                "{} (the driver is for CUDA {}.{}, and carom was built with {}.{})",
                cudaGetErrorString(status), driver_version / 1000, driver_version % 1000 / 10,
                CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10),
            .is_fault = true};
  }
  Survey found;
  for (int i = 0; i < count; ++i) {
    const cudaDeviceProp gpu = properties_of(i);
    found.gpus.push_back(fmt::format("{}, {} GiB, compute capability {}.{}", gpu.name,
                                     gpu.totalGlobalMem >> 30, gpu.major, gpu.minor));
  }
  return found;
}

std::unique_ptr<Device> open_device(int index) {
  if (const Survey found = survey(); found.gpus.empty()) throw std::runtime_error(found.why_none);
  return std::make_unique<CudaDevice>(index);
}

}  // namespace carom::gpu
