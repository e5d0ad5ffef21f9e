#pragma once

#include "host/cli/arguments.hpp"

namespace carom::cli {

/// The names of those that a command takes, or "plot of a result".
std::vector<std::string> options_of(std::string_view command);

// Each returns the program's exit status.

/// Whichever command the words name. It prints any error.
int execute(std::span<const char* const> words, engine::Cluster* cluster);

int run_command(const Arguments& arguments);
int trace_command(const Arguments& arguments);
int portion_command(const Arguments& arguments);
int optimize_command(const Arguments& arguments);
int validate_command(const Arguments& arguments);
int plot_command(const Arguments& arguments);
int bench_command(const Arguments& arguments);
int show_command(const Arguments& arguments);
int devices_command(const Arguments& arguments);

}  // namespace carom::cli
