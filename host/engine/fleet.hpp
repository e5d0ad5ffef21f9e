#pragma once

#include "host/engine/agenda.hpp"
#include "kernels/backend.hpp"

namespace carom::engine {

/// Back ends that work on one agenda, each from a thread of its own.
class Fleet {
 public:
  explicit Fleet(Backends backends) : backends_(std::move(backends)) {}
  explicit Fleet(std::unique_ptr<Backend> backend) { backends_.push_back(std::move(backend)); }

  std::string name() const;
  Backend& first() const { return *backends_.front(); }

  /// Deals out the agenda and works on it for one shift, which ends when `progress` says so, or
  /// when a back end has run out of work for long enough to deal again. `on_finished` sees each
  /// parcel that finishes. After an exception, the agenda is of no use.
  void advance(Agenda& agenda, const Progress& progress = {},
               const std::function<void(Parcel&)>& on_finished = {});
  std::vector<Tally> run_all(std::span<const Task> tasks);

 private:
  Backends backends_;
};

}  // namespace carom::engine
