#pragma once

#include "carom/flow/flow.hpp"
#include "kernels/model.hpp"

namespace carom {

/// A model with dynamics as a System in host memory, for one thread.
class HostFlow {
  struct alignas(64) CacheLine {
    double numbers[8];
  };
  std::vector<CacheLine> memory_;

 public:
  explicit HostFlow(const Model& model)
      : memory_(flow::Interpreted::start_of(flow::Area::kEnd, model.dynamics.value()) / 8),
        system{model.structure,
               model.settings,
               model.inputs(std::get<std::vector<double>>(model.table)),
               model.dynamics.value(),
               {memory_.front().numbers}} {}
  HostFlow(const HostFlow&) = delete;
  HostFlow& operator=(const HostFlow&) = delete;

  flow::Flow<flow::Interpreted> system;
};

}  // namespace carom
