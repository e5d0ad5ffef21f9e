#pragma once

#include "host/engine/job.hpp"

// Curves of the scene as the gates of a model, with their images in a lattice. Each throws
// InputError if it cannot be crossed.

namespace carom::analysis {

observe::Gates place_gates(engine::Job& job, const SectionLine& line);
observe::Gates place_gates(engine::Job& job, const DiskRegion& disk);
observe::Gates place_gates(engine::Job& job, const BoxRegion& box);

}  // namespace carom::analysis
