#pragma once

#include "carom/tree/springs.hpp"
#include "host/engine/job.hpp"
#include "host/scene/tree.hpp"

namespace carom::engine {

/// Makes the job's model one of trees. Throws InputError.
void lay_out_tree(Job& job);

/// A tree::Laws and its rest directions, before they are rounded.
std::vector<long double> laws_of(const scene::Tree& tree);

/// The length of a tree at rest, from its root to a tip.
double reach_of(const scene::Tree& tree);

/// Makes a model keep the last states of these nodes, in this order.
void watch_nodes(Model& model, std::span<const int> nodes);

}  // namespace carom::engine
