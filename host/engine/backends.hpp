#pragma once

#include <memory>

#include "host/engine/job.hpp"

namespace carom::engine {

unsigned threads_of(const Options& options);

/// The CPU, with the job's threads and chunk. Throws InputError if it lacks the instruction set.
std::unique_ptr<Backend> open_cpu(const Options& options);
/// Throws InputError, with the cause, if there is no GPU to use.
std::unique_ptr<Backend> open_gpu(const Options& options);

/// The back end that the job asks for or, under `auto`, the one that will finish first. A GPU that
/// is there and cannot be used adds a warning.
std::unique_ptr<Backend> choose_backend(const Job& job, std::vector<std::string>& warnings);

/// Whether a GPU would repay its start-up.
bool is_worth_a_gpu(const Job& job);

}  // namespace carom::engine
