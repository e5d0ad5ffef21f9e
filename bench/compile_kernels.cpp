#include <algorithm>
#include <fstream>

#include "host/analysis/studies.hpp"
#include "host/cli/workloads.hpp"
#include "kernels/gpu/nvrtc.hpp"
#include "kernels/gpu/source.hpp"

// compile_kernels FOLDER PRECISION [NAME]...
// Leaves the H100's kernel, and the compiler's log, for each workload of `carom bench` that is
// named, or for all that are single runs.

int main(int argc, char** argv) try {
  using namespace carom;  // NOLINT(google-build-using-namespace)
  const std::vector<std::string> words(argv + 1, argv + argc);
  const std::filesystem::path folder = words.at(0);
  Options given;
  given.set("precision", words.at(1), {"PRECISION"});
  const std::span names = std::span(words).subspan(2);
  for (const cli::Workload& workload : cli::workloads()) {
    const Options options = workload.over(given);
    if (workload.command != run || !options.sweeps.empty() || !workload.allows(given) ||
        !(names.empty() || std::ranges::contains(names, workload.name)))
      continue;
    engine::Job job(workload.load(), options);
    analysis::plan_observers(job);
    const gpu::Binary binary = gpu::compile(gpu::kernel_source(std::array{Task{&job.model}}), 90);
    std::ofstream(folder / (workload.name + ".cubin"), std::ios::binary) << binary.image;
    std::ofstream(folder / (workload.name + ".log")) << binary.log;
  }
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
