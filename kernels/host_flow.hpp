#pragma once

#include "carom/flow/flow.hpp"
#include "kernels/model.hpp"

namespace carom {

/// A model with dynamics as a System in host memory, for one thread.
class HostFlow {
  struct alignas(64) CacheLine {
    std::byte bytes[64];
  };
  std::vector<CacheLine> memory_;

 public:
  explicit HostFlow(const Model& model)
      : memory_(flow::Interpreted::bytes_for(model.dynamics.value()) / sizeof(CacheLine) + 1),
        system{model.structure,
               model.settings,
               model.inputs(std::get<std::vector<double>>(model.table)),
               model.dynamics.value(),
               {memory_.data()}} {}
  HostFlow(const HostFlow&) = delete;
  HostFlow& operator=(const HostFlow&) = delete;

  flow::Flow<flow::Interpreted> system;
};

}  // namespace carom
