#pragma once

#include <atomic>
#include <exception>

namespace carom::engine {

/// Calls `work` with each index below `count`. Of its exceptions, that of the lowest is rethrown.
template <class Work>
void in_parallel(std::size_t count, unsigned threads, Work work) {
  // Outside a parallel region, a single piece of work can use all threads itself.
  if (count == 1) return work(std::size_t{0});
  std::atomic<std::size_t> first_failed = count;
  std::exception_ptr failure;
#pragma omp parallel for schedule(dynamic) num_threads(threads)
  for (std::size_t i = 0; i < count; ++i) {
    try {
      if (i < first_failed) work(i);
    } catch (...) {  // No exception may leave an OpenMP region.
#pragma omp critical
      if (i < first_failed) {
        first_failed = i;
        failure = std::current_exception();
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace carom::engine
