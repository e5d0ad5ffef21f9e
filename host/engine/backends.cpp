#include "host/engine/backends.hpp"

#include <algorithm>
#include <chrono>

#include "carom/spheres/settings.hpp"
#include "kernels/cpu/cpu_backend.hpp"
#include "kernels/gpu/gpu_backend.hpp"

namespace carom {
namespace engine {

unsigned threads_of(const Options& options) {
  return static_cast<unsigned>(options.threads.value_or(cpu::available_threads()));
}

Progress heartbeat(const Options& options) {
  if (!options.on_progress) return {};
  return [&options, last = std::chrono::steady_clock::now()](u64 /*members*/, u64 events) mutable {
    const auto now = std::chrono::steady_clock::now();
    if (now - last < std::chrono::milliseconds(100)) return;
    last = now;
    options.on_progress(0, events);
  };
}

std::unique_ptr<Backend> open_cpu(const Options& options) {
  const std::vector<Isa> isas = cpu::available_isas();
  const Isa isa = options.isa.value_or(isas.back());
  if (std::ranges::find(isas, isa) == isas.end()) {
    throw InputError({"--isa"}, "this processor does not run " + std::string(name_of(isa)));
  }
  return std::make_unique<cpu::CpuBackend>(isa, threads_of(options), options.chunk.value_or(0));
}

std::unique_ptr<Backend> open_gpu(const Options& options) {
  try {
    return std::make_unique<gpu::GpuBackend>(gpu::open_device(0), options.chunk.value_or(0));
  } catch (const std::runtime_error& error) {
    throw InputError(std::string("no GPU can be used: ") + error.what());
  }
}

Effort Effort::of(const Job& job) {
  // An estimate: a start costs as much as ten collisions.
  const auto members = static_cast<double>(job.members);
  double work = job.expected_collisions() + 10;
  if (const auto& world = job.model.world) {
    // Each ball takes a forecast at the start, and one in some hundred steps.
    work += world->structure.balls * (1 + static_cast<double>(job.options.steps.value_or(0)) / 300);
  }
  return {members, members * job.expected_collisions(), members * work * job.tests_per_collision()};
}

bool is_worth_a_gpu(const Effort& effort, const Options& options) {
  // Estimates: a context and a kernel take half a second, a core tests two walls a nanosecond, and
  // it takes hundreds of GPU threads to match a core.
  constexpr double kStartUpSeconds = 0.5;
  const double threads = threads_of(options);
  return effort.members >= 200 * threads && effort.tests / (2e9 * threads) > kStartUpSeconds;
}

std::unique_ptr<Backend> choose_backend(const Effort& effort, const Options& options,
                                        std::vector<std::string>& warnings) {
  const Device device = options.device.value_or(Device::kAuto);
  if (device == Device::kGpu) return open_gpu(options);
  if (device == Device::kAuto && !options.isa && is_worth_a_gpu(effort, options) &&
      gpu::survey().suggests_a_gpu()) {
    try {
      return open_gpu(options);
    } catch (const InputError& error) {
      warnings.push_back(std::string("running on the CPU, as ") + error.what());
    }
  }
  return open_cpu(options);
}

}  // namespace engine

Devices devices() {
  const gpu::Survey found = gpu::survey();
  return {cpu::available_isas(), cpu::available_threads(), found.gpus, found.why_none};
}

}  // namespace carom
