#pragma once

#include <ostream>

#include "carom/carom.hpp"

// Numbers have 17 significant digits, so that they read back as the same doubles.

namespace carom::report {

void write_csv(std::ostream& out, const Sheet& sheet);

std::vector<std::string> trace_columns(const Provenance& run);
/// One for each column. A node has its number here, and its name in CSV.
void append_cells(std::vector<double>& cells, const Provenance& run, const TraceRow& row);

void write_trace_header(std::ostream& out, const Provenance& run);
void write_trace_row(std::ostream& out, const Provenance& run, const TraceRow& row);

}  // namespace carom::report
