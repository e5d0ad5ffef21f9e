#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <span>

// The module carom._core, whose signatures are in carom/_core.pyi. It gives the package's own
// records, which are typed and documented in Python.

namespace carom::python {

namespace nb = nanobind;

void bind_arrays(nb::module_& module);
void bind_results(nb::module_& module);
void bind_pictures(nb::module_& module);

/// One of the classes in carom/records.py.
template <class... Fields>
nb::object record(const char* name, Fields&&... fields) {
  return nb::module_::import_("carom.records").attr(name)(std::forward<Fields>(fields)...);
}

/// A read-only array over memory that `owner` keeps alive.
template <class T>
nb::object view(const T* first, const std::vector<std::size_t>& shape, nb::handle owner) {
  return nb::ndarray<nb::numpy, const T>(first, shape.size(), shape.data(), owner)
      .cast(nb::rv_policy::reference);
}

inline nb::object view(const std::vector<double>& values, nb::handle owner) {
  return view(values.data(), {values.size()}, owner);
}

/// An array that takes over the numbers.
nb::object adopt(std::vector<double> numbers, const std::vector<std::size_t>& shape);

}  // namespace carom::python
