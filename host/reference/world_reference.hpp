#pragma once

#include "kernels/backend.hpp"

namespace carom::reference {

/// The first members of a model of exact worlds, in long double. Up to 512 balls share one cell.
Tally run_worlds(const Model& model, u64 members);

}  // namespace carom::reference
