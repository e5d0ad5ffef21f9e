#include "host/cli/commands.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <csignal>
#include <iostream>
#include <limits>

#include "host/cli/progress_line.hpp"
#include "host/report/csv.hpp"
#include "host/report/folder.hpp"
#include "host/report/json.hpp"
#include "host/report/text.hpp"

namespace carom::cli {
namespace {

constexpr std::size_t kRowsBesideAFile = 20;

/// A signal ends the program without its destructors, which would leave a long draft behind.
void remove_on_signal(const std::filesystem::path& file) {
  static std::array<char, PATH_MAX> path{};
  file.string().copy(path.data(), path.size() - 1);
  for (const int number : {SIGINT, SIGTERM, SIGPIPE}) {
    const auto before = std::signal(number, [](int caught) {
      unlink(path.data());
      std::signal(caught, SIG_DFL);
      std::raise(caught);
    });
    if (before == SIG_IGN) std::signal(number, SIG_IGN);
  }
}

/// Prints before it saves, so that a full disk cannot take the numbers with it.
int conclude(const Arguments& arguments, const Result& result,
             const std::optional<report::Folder>& folder, bool print_text) {
  for (const std::string& warning : result.warnings)
    std::cerr << "carom: warning: " << warning << '\n';
  if (arguments.json) {
    std::cout << report::as_json(result);
  } else if (print_text) {
    std::cout << report::as_text(
        result, folder ? kRowsBesideAFile : std::numeric_limits<std::size_t>::max());
  }
  if (folder) folder->save(result);
  return result.succeeded() ? 0 : 1;
}

/// Whether it has arrays that the summary is no substitute for.
bool has_pictures(const Result& result) {
  return std::ranges::any_of(result.arrays, [&](const Array& array) {
    return array.axes.front().name != "member" && array.name != "transmission" &&
           std::ranges::count(result.sheets, array.name, &Sheet::name) == 0;
  });
}

int summarise(const Arguments& arguments, Result (*command)(const Scene&, const Options&)) {
  std::optional<report::Folder> folder;
  std::optional<ProgressLine> progress;
  Options options = arguments.options;
  options.on_start = [&](const Provenance& run) {
    if (arguments.out) folder.emplace(*arguments.out, run);
    progress.emplace(run.is_tree ? "steps" : "collisions");
  };
  if (isatty(STDERR_FILENO) != 0) {
    options.on_progress = [&](double share, std::uint64_t collisions) {
      progress->show(share, collisions);
    };
  }
  Result result = command(arguments.scene(), options);
  progress.reset();
  if (command == run && !folder &&
      has_pictures(result.sweep.empty() ? result : result.sweep.front()))
    result.warnings.emplace_back("histograms and maps are kept only with --out");
  return conclude(arguments, result, folder, true);
}

}  // namespace

int run_command(const Arguments& arguments) { return summarise(arguments, run); }
int portion_command(const Arguments& arguments) { return summarise(arguments, portion); }
int optimize_command(const Arguments& arguments) { return summarise(arguments, optimize); }
int validate_command(const Arguments& arguments) { return summarise(arguments, validate); }

int trace_command(const Arguments& arguments) {
  std::optional<report::Folder> folder;
  std::unique_ptr<report::Draft> file;
  std::vector<std::ostream*> streams;
  Provenance traced;
  Options options = arguments.options;
  options.on_start = [&](const Provenance& run) {
    if (arguments.out) {
      file = folder.emplace(*arguments.out, run).draft("trace.csv");
      streams.push_back(&file->stream());
      remove_on_signal(file->draft_path());
    }
    if (!arguments.json) streams.push_back(&std::cout);
    for (std::ostream* stream : streams) report::write_trace_header(*stream, run);
    traced = run;
  };
  const Result result = trace(arguments.scene(), options, [&](const TraceRow& row) {
    for (std::ostream* stream : streams) report::write_trace_row(*stream, traced, row);
  });
  if (file) file->publish();
  return conclude(arguments, result, folder, false);
}

int show_command(const Arguments& arguments) {
  if (!arguments.operand.empty()) {
    std::cout << Scene::load(arguments.operand).text();
    return 0;
  }
  for (const BuiltinScene& scene : builtin_scenes())
    std::cout << fmt::format("{:<20}{}\n", scene.name, scene.summary);
  return 0;
}

int devices_command(const Arguments& /*arguments*/) {
  const Devices found = devices();
  std::vector<std::string_view> isas;
  for (const Isa isa : found.isas) isas.insert(isas.begin(), name_of(isa));
  std::cout << fmt::format("cpu  {} threads; {}\n", found.threads, fmt::join(isas, ", "));
  for (const std::string& gpu : found.gpus) std::cout << "gpu  " << gpu << '\n';
  if (found.gpus.empty()) std::cout << "gpu  none: " << found.why_no_gpu << '\n';
  return 0;
}

}  // namespace carom::cli
