#pragma once

#include "carom/picture.hpp"
#include "host/engine/job.hpp"

namespace carom::drawing {

/// An empty panel of x and y, to scale.
Panel plan_view();

/// Fits a panel to its layers and to the job's table, which is all that it must show of walls.
void fit_with_table(Panel& panel, const engine::Job& job);

/// The walls that lie in a panel. Only implicit ones depend on the time.
std::vector<Layer> walls_of(const engine::Job& job, const Panel& view);
Layer implicit_walls_of(const engine::Job& job, const Panel& view, double time);

}  // namespace carom::drawing
