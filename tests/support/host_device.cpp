#include "tests/support/host_device.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "kernels/gpu/source.hpp"
#include "tests/support/shell.hpp"
#include "tests/support/temp_folder.hpp"

namespace carom::test {
namespace {

/// So few that some histograms lie in shared memory and some beyond it.
constexpr u32 kSharedBins = 300;

/// The threads of a team are coroutines, each of which runs until the next barrier.
constexpr std::string_view kCudaOnAHost = R"(
#include <ucontext.h>
#define __global__
#define __shared__
#define __grid_constant__
#define __launch_bounds__(...)
struct Index { unsigned x; };
static Index threadIdx{0}, blockDim{1}, blockIdx{0}, gridDim{3};
unsigned block_bins[1000];
static ucontext_t threads[128];
static void __syncthreads() {
  const unsigned own = threadIdx.x;
  threadIdx.x = (own + 1) % blockDim.x;
  if (blockDim.x > 1) swapcontext(&threads[own], &threads[threadIdx.x]);
}
template <class T> T __shfl_xor_sync(unsigned, T x, int distance) {
  static T offered[2][128];
  static bool turn[128];
  T* const row = offered[turn[threadIdx.x] ^= 1];
  row[threadIdx.x] = x;
  __syncthreads();
  return row[threadIdx.x ^ distance];
}
template <class T> T atomicAdd(T* to, T x) { const T old = *to; *to += x; return old; }
template <class T> T atomicMax(T* to, T x) { const T old = *to; *to = old > x ? old : x; return old; }
template <class T> void atomicOr(T* to, T x) { *to |= x; }
)";

constexpr std::string_view kLauncher = R"(
static const void* arguments[3];
template <class A, class B, class C>
void call(void (*kernel)(A, B, C)) {
  kernel(*(const A*)arguments[0], *(const B*)arguments[1], *(const C*)arguments[2]);
}
static void run_thread() {
  call(carom_advance);
  __syncthreads();
}
extern "C" void launch(const void* a, const void* b, const void* c) {
  static char stacks[128][1 << 16];
  arguments[0] = a, arguments[1] = b, arguments[2] = c;
  blockDim.x = ((const carom::gpu::Launch*)a)->team;
  for (blockIdx.x = 0; blockIdx.x < gridDim.x; ++blockIdx.x) {
    for (unsigned i = 1; i < blockDim.x; ++i) {
      getcontext(&threads[i]);
      threads[i].uc_stack = {stacks[i], 0, sizeof stacks[i]};
      makecontext(&threads[i], run_thread, 0);
    }
    run_thread();
  }
}
)";

class HostDevice : public gpu::Device {
 public:
  HostDevice(Mutation mutation, std::size_t free_bytes)
      : mutation_(std::move(mutation)), free_bytes_(free_bytes) {}

  std::string name() const override { return "emulated"; }
  void select() override {}
  std::size_t free_bytes() const override { return free_bytes_; }
  gpu::Buffer allocate(std::size_t bytes) override {
    return std::make_shared<u64[]>(bytes / sizeof(u64) + 1);
  }
  void upload(void* to, std::span<const std::byte> from) override {
    std::ranges::copy(from, static_cast<std::byte*>(to));
  }
  void download(std::span<std::byte> to, const void* from) override {
    std::copy_n(static_cast<const std::byte*>(from), to.size(), to.begin());
  }

  void load(const std::string& source) override {
    std::shared_ptr<void>& library = libraries_[source];
    if (!library) library = build(source);
    launch_ = reinterpret_cast<Launcher>(dlsym(library.get(), "launch"));
  }
  u32 shared_bins() const override { return kSharedBins; }
  void launch(const gpu::Launch& launch, const void* settings, const void* table) override {
    launch_(&launch, settings, table);
  }

  gpu::Pulse reduce(const gpu::Launch& launch) override {
    return std::reduce(launch.pulses, launch.pulses + launch.occupied);
  }
  void partition(const gpu::Launch& launch, u32* sorted) override {
    // As CUB does, it puts the rest at the end, in reverse.
    u32* back = sorted + launch.occupied;
    for (u32 i = 0; i < launch.occupied; ++i)
      *(launch.pulses[i].running != 0 ? sorted++ : --back) = launch.slots[i];
  }

 private:
  using Launcher = void (*)(const void*, const void*, const void*);

  std::shared_ptr<void> build(const std::string& source) const {
    const TempFolder folder;
    for (const gpu::Header& header : gpu::kernel_headers())
      folder.write(header.path, mutation_ ? mutation_(header.text) : header.text);
    folder.write("kernel.cpp", fmt::format("{}{}{}", kCudaOnAHost, source, kLauncher));
    const Finished compiler =
        shell(CAROM_HOST_COMPILER
              " -std=c++20 -O1 -ffp-contract=off -shared -fPIC -I. kernel.cpp -o kernel.so",
              folder);
    if (compiler.status != 0) throw std::runtime_error(compiler.err);
    return {dlopen((folder.path() / "kernel.so").c_str(), RTLD_NOW), dlclose};
  }

  Mutation mutation_;
  std::size_t free_bytes_;
  std::map<std::string, std::shared_ptr<void>> libraries_;
  Launcher launch_ = nullptr;
};

}  // namespace

std::unique_ptr<gpu::Device> host_device(Mutation mutation, std::size_t free_bytes) {
  return std::make_unique<HostDevice>(std::move(mutation), free_bytes);
}

}  // namespace carom::test
