#pragma once

#include "host/flow/equations.hpp"
#include "kernels/model.hpp"

namespace carom::flow {

/// Each takes room on a GPU's every thread.
inline constexpr u32 kMaxSeries = 1000;

struct Wishes {
  bool is_perturbed = false;
  std::optional<formula::Expression> horizon;
  std::vector<Surface> surfaces;  ///< One for each wall.
};

/// Adds the series' program, its watches and the routines to a model, for the tolerance that
/// `dynamics` has. Throws formula::TooLarge.
void place_program(Equations& equations, const Wishes& wishes, Model& model, Dynamics& dynamics);

}  // namespace carom::flow
