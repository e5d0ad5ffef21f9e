#include <algorithm>

#include "carom/picture.hpp"
#include "host/io/counts.hpp"
#include "host/python/bindings.hpp"
#include "host/report/json.hpp"
#include "host/report/sweep.hpp"
#include "host/report/text.hpp"

namespace carom::python {
namespace {

nb::dict counts_of(const Result& result) {
  nb::dict counts;
  for (const auto& [name, count] : io::kCounts) counts[name] = result.counts.*count;
  return counts;
}

nb::dict estimates_of(const Result& result) {
  nb::dict estimates;
  for (const Estimate& estimate : result.estimates)
    estimates[estimate.name.c_str()] =
        record("Estimate", estimate.value, estimate.error, estimate.unit, estimate.note);
  return estimates;
}

nb::dict arrays_of(const Result& result) {
  const nb::object owner = nb::find(result);
  nb::dict arrays;
  for (const Array& array : result.arrays) {
    nb::dict edges;
    std::vector<std::size_t> shape;
    for (const Axis& axis : array.axes) {
      edges[axis.name.c_str()] = view(axis.edges, owner);
      shape.push_back(axis.edges.size() - 1);
    }
    const auto viewed = [&]<class T>(const std::vector<T>& values) {
      return view(
          reinterpret_cast<const std::conditional_t<sizeof(T) == 1, bool, T>*>(values.data()),
          shape, owner);
    };
    arrays[array.name.c_str()] =
        record("Array", std::visit(viewed, array.values), array.unit, edges);
  }
  return arrays;
}

nb::dict tables_of(const Result& result) {
  nb::dict tables;
  for (const Sheet& sheet :
       result.sweep.empty() ? result.sheets : report::sheets_of_sweep(result)) {
    nb::dict columns;
    for (std::size_t i = 0; i < sheet.columns.size(); ++i) {
      std::vector<double> column(sheet.rows.size());
      std::ranges::transform(sheet.rows, column.begin(), [&](const auto& row) { return row[i]; });
      columns[sheet.columns[i].c_str()] = adopt(std::move(column), {sheet.rows.size()});
    }
    tables[sheet.name.c_str()] = columns;
  }
  return tables;
}

nb::list checks_of(const Result& result) {
  nb::list checks;
  for (const auto& [name, passed, detail] : result.checks)
    checks.append(record("Check", name, passed, detail));
  return checks;
}

}  // namespace

void bind_results(nb::module_& module) {
  nb::class_<Result>(module, "Result")
      .def("counts", counts_of)
      .def("estimates", estimates_of)
      .def("arrays", arrays_of)
      .def("tables", tables_of)
      .def("checks", checks_of)
      .def("parameters", [](const Result& result) { return result.provenance.parameters; })
      .def("points", [](const Result& result) { return result.sweep.size(); })
      .def(
          "point",
          [](const Result& result, std::size_t index) -> const Result& {
            return result.sweep.at(index);
          },
          nb::rv_policy::reference_internal)
      .def("succeeded", &Result::succeeded)
      .def("json", report::as_json)
      .def("text",
           [](const Result& result, std::size_t rows) {
             return report::as_valid_utf8(report::as_text(result, rows));
           })
      .def_ro("warnings", &Result::warnings)
      .def_ro("digest", &Result::digest)
      .def_ro("seconds", &Result::seconds);
  module.def(
      "load", [](const std::string& path) { return load_result(path); },
      nb::call_guard<nb::gil_scoped_release>());
}

}  // namespace carom::python
