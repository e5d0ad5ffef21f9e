#pragma once

#include <memory>

#include "host/engine/backends.hpp"

namespace carom::engine {

/// Adds a command's observers to a job. Throws InputError for one that cannot apply.
using Plan = std::function<void(Job&)>;
using Batch = std::vector<std::unique_ptr<Job>>;

/// The jobs of a command: one for each point of its sweep, or else just one.
class Points {
 public:
  /// Compiles and checks them all. Throws InputError, which names the point.
  Points(const Scene& scene, Options options, Plan plan);

  const Job& first() const { return *first_batch_.front(); }
  const Effort& effort() const { return effort_; }
  /// A hash of all that decides their results.
  std::size_t inputs() const { return inputs_; }

  std::size_t batches() const { return (size_ - 1) / batch_size_ + 1; }
  /// In order, and as many at a time as fit into memory, for as long as `visit` gives true.
  void for_each_batch(const std::function<bool(const Batch&)>& visit) const;

 private:
  std::unique_ptr<Job> job_at(std::size_t point) const;
  Batch batch_from(std::size_t first) const;

  const Scene& scene_;
  Options options_;  ///< Without their sweeps, which each job would copy.
  std::vector<Sweep> sweeps_;
  Plan plan_;
  std::size_t size_ = 1, batch_size_ = 1;
  Batch first_batch_;
  Effort effort_;
  std::size_t inputs_ = 0;
};

}  // namespace carom::engine
