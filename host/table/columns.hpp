#pragma once

#include "host/table/shapes.hpp"

namespace carom::table {

/// Appends the columns of a table whose faces are numbered, and the records that surfaces refer to.
template <class Scalar>
void append_columns(const scene::Description& scene, const Geometry& geometry,
                    const Shapes<Scalar>& shapes, Compiled<Scalar>& table);

}  // namespace carom::table
