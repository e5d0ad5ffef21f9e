#pragma once

#include "carom/options.hpp"
#include "host/scene/context.hpp"
#include "host/scene/value.hpp"

namespace carom::scene {

/// Reads a [run] table by spelling each value as on the command line, so that both obey one set
/// of rules.
Options read_run_table(const Value& table, const Context& context);

}  // namespace carom::scene
