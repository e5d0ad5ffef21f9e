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
std::unique_ptr<Backend> open_gpu(const Options& options);

/// The back end that the options ask for or, under `auto`, the one that will finish first. A GPU
/// that is there and cannot be used adds a warning.
std::unique_ptr<Backend> choose_backend(const Effort& effort, const Options& options,
                                        std::vector<std::string>& warnings);

/// Whether a GPU would repay its start-up.
bool is_worth_a_gpu(const Effort& effort, const Options& options);

}  // namespace carom::engine
