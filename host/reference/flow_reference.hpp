#pragma once

#include "carom/flow/member.hpp"
#include "kernels/model.hpp"

namespace carom::reference {

/// Where free flight takes a member in a time that is no longer than one of its steps. It takes
/// several steps for that one, in long double and with the standard library's functions.
flow::State<long double> fly(const Model& model, const flow::Member<double>& member,
                             long double time);

}  // namespace carom::reference
