#pragma once

#include "host/cli/arguments.hpp"

// Each returns the program's exit status.

namespace carom::cli {

int run_command(const Arguments& arguments);
int trace_command(const Arguments& arguments);
int portion_command(const Arguments& arguments);
int optimize_command(const Arguments& arguments);
int validate_command(const Arguments& arguments);
int bench_command(const Arguments& arguments);
int show_command(const Arguments& arguments);
int devices_command(const Arguments& arguments);

}  // namespace carom::cli
