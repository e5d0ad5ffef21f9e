#include "host/cli/commands.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <csignal>
#include <iostream>
#include <limits>

#include "carom/picture.hpp"
#include "host/cli/bench.hpp"
#include "host/cli/interruption.hpp"
#include "host/cli/progress_line.hpp"
#include "host/io/text.hpp"
#include "host/plot/page.hpp"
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

void warn(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) std::cerr << "carom: warning: " << warning << '\n';
}

/// Prints before it saves, so that a full disk cannot take the numbers with it.
int conclude(const Arguments& arguments, const Scene& scene, const Result& result,
             const std::optional<report::Folder>& folder, bool print_text) {
  if (arguments.json) {
    std::cout << report::as_json(result);
  } else if (print_text) {
    std::cout << report::as_text(
        result, folder ? kRowsBesideAFile : std::numeric_limits<std::size_t>::max());
  }
  if (result.is_partial) return 1;
  std::cout.flush();
  if (folder) drawing::save_with_report(*folder, result, scene, arguments.options);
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
  const bool is_resumable = command == run || command == portion;
  std::optional<report::Folder> folder;
  std::optional<ProgressLine> progress;
  std::optional<Interruption> interruption;
  std::set<std::string> warned;
  Options options = arguments.options;
  options.cluster = arguments.cluster;
  if (arguments.out && is_resumable) options.checkpoints = *arguments.out / report::kCheckpoints;
  options.should_stop = Interruption::has_come;
  options.on_warning = [&](const std::string& warning) {
    if (warned.insert(warning).second) warn({warning});
  };
  options.on_start = [&](const Provenance& run) {
    if (arguments.out) folder.emplace(*arguments.out, run);
    // A reader that has gone must not cost the files.
    if (folder) std::signal(SIGPIPE, SIG_IGN);
    if (is_resumable) interruption.emplace();
    progress.emplace(run.is_tree ? "steps" : "collisions");
  };
  if (isatty(STDERR_FILENO) != 0) {
    options.on_progress = [&](double share, std::uint64_t collisions) {
      progress->show(share, collisions);
    };
  }
  const Scene scene = arguments.scene();
  Result result = command(scene, options);
  progress.reset();
  if (command == run && !folder &&
      has_pictures(result.sweep.empty() ? result : result.sweep.front()))
    result.warnings.emplace_back("histograms and maps are kept only with --out");
  for (const std::string& warning : result.warnings) options.on_warning(warning);
  if (result.is_partial && options.checkpoints && exists(*options.checkpoints))
    std::cerr << "carom: to go on, give the same command with --resume\n";
  return conclude(arguments, scene, result, folder, true);
}

/// A built-in scene's name wins over a folder's.
bool names_a_result(const std::string& operand) {
  return std::ranges::count(builtin_scenes(), operand, &BuiltinScene::name) == 0 &&
         (std::filesystem::is_directory(operand) || operand.ends_with(".json"));
}

/// Gives its extension, before any work is spent on it.
std::string check_output(const Arguments& arguments) {
  if (!arguments.output)
    throw InputError("carom plot needs a file to write: -o FILE.png, .svg or .gif");
  const Location where{arguments.output->string()};
  std::string extension = io::lower_case(arguments.output->extension().string());
  if (extension != ".png" && extension != ".svg" && extension != ".gif")
    throw InputError(where, "the name must end in .png, .svg or .gif");
  if (access(absolute(*arguments.output).parent_path().c_str(), W_OK) != 0)
    throw InputError(where, "cannot be written: " + std::generic_category().message(errno));
  if (arguments.options.frames && extension != ".gif")
    throw InputError({"--frames"}, "is for a .gif");
  return extension;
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
  const Scene scene = arguments.scene();
  const Result result = trace(scene, options, [&](const TraceRow& row) {
    for (std::ostream* stream : streams) report::write_trace_row(*stream, traced, row);
  });
  if (file) file->publish();
  warn(result.warnings);
  return conclude(arguments, scene, result, folder, false);
}

int plot_command(const Arguments& arguments) {
  const bool is_animated = check_output(arguments) == ".gif";
  const std::filesystem::path& file = arguments.output.value();
  const Options& options = arguments.options;
  if (names_a_result(arguments.operand)) {
    if (is_animated) throw InputError("an animation is made from a scene, and not from a result");
    for (const std::string& name : arguments.given) {
      if (std::ranges::count(options_of("plot of a result"), name) == 0)
        throw InputError({"--" + name}, "does not apply to the picture of a result");
    }
    save(plot(load_result(arguments.operand), options), file, options.width);
  } else if (is_animated) {
    save(animate(arguments.scene(), options), file, options.width);
  } else {
    const Picture picture = plot(arguments.scene(), options);
    warn(picture.warnings);
    save(picture, file, options.width);
  }
  return 0;
}

int bench_command(const Arguments& arguments) {
  bench(arguments.operand, arguments.options, arguments.json, std::cout);
  return 0;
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
