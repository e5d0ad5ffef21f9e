#pragma once

#include <memory>

#include "host/engine/job.hpp"

namespace carom::engine {

/// About how much work some jobs are.
struct Effort {
  double members = 0, collisions = 0, tests = 0;

  static Effort of(const Job& job);
  Effort operator+(const Effort& other) const {
    return {members + other.members, collisions + other.collisions, tests + other.tests};
  }
};

unsigned threads_of(const Options& options);

/// For work whose share is not known. It lets the caller end the command all the same.
Progress heartbeat(const Options& options);

/// The CPU, with the job's threads and chunk. Throws InputError if it lacks the instruction set.
std::unique_ptr<Backend> open_cpu(const Options& options);
/// Throws InputError, with the cause, if there is no GPU to use.
std::unique_ptr<Backend> open_gpu(const Options& options, int index = 0);

/// What decides a choice of back ends, as plain data that can go to another process.
struct Request {
  Effort effort;
  Device device;
  std::optional<Isa> isa;
  std::optional<u64> threads, chunk;

  static Request of(const Effort& effort, const Options& options);
};

/// Which of the processes on a machine this is.
struct Neighbours {
  unsigned own = 0, count = 1;
};

/// This process's share of the devices that are asked for or, under `auto`, of those that will
/// finish first. A GPU that is there and cannot be used then adds a warning.
Backends choose_backends(const Request& request, const Neighbours& neighbours,
                         std::vector<std::string>& warnings);

/// Whether a GPU would repay its start-up.
bool is_worth_a_gpu(const Effort& effort, const Options& options);
/// The indices, among so many, of those that this process should use.
std::vector<int> gpus_to_use(const Effort& effort, const Neighbours& neighbours, unsigned gpus);

}  // namespace carom::engine
