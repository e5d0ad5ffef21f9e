#include "carom/command_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <iostream>

#include "host/cli/commands.hpp"
#include "host/cli/interruption.hpp"
#include "host/io/suggest.hpp"

namespace carom::cli {
namespace {

constexpr int kFailed = 1;
constexpr int kBadInput = 2;

std::vector<std::string_view> ensemble_options_and(std::vector<std::string_view> own) {
  own.insert(own.end(),
             {"members", "collisions", "time", "steps", "start", "starts", "set", "seed",
              "precision", "tolerance", "device", "threads", "isa", "chunk", "out", "json"});
  return own;
}

std::vector<Command> commands() {
  return {
      {"run", "SCENE", "Advance an ensemble and print its statistics",
       ensemble_options_and({"observe", "bins", "section", "region", "nodes", "window", "sweep",
                             "gradient", "checkpoint-every", "resume"}),
       run_command},
      {"trace", "SCENE", "Print one member's history as CSV",
       ensemble_options_and({"member", "every", "observe", "bins", "section", "region", "nodes"}),
       trace_command},
      {"portion", "SCENE",
       "Measure the share of phase space that is chaotic, or that an orbit visits",
       ensemble_options_and({"box", "nodes", "window", "sweep", "checkpoint-every", "resume"}),
       portion_command},
      {"validate", "SCENE", "Check the back ends against the reference and closed forms",
       ensemble_options_and(
           {"observe", "bins", "section", "region", "nodes", "window", "sweep", "gradient"}),
       validate_command},
      {"optimize", "SCENE", "Minimise the scene's loss",
       ensemble_options_and({"vary", "method", "evaluations", "iterations", "rate"}),
       optimize_command},
      {"plot",
       "SCENE_OR_RESULT",
       "Draw a scene or a result to .png or .svg, or animate a scene to .gif",
       {"output",  "picture",    "colour",  "closed-form", "frames",    "width",
        "members", "collisions", "time",    "steps",       "start",     "starts",
        "member",  "set",        "seed",    "precision",   "tolerance", "observe",
        "bins",    "section",    "region",  "nodes",       "window",    "sweep",
        "box",     "device",     "threads", "isa",         "chunk"},
       plot_command},
      {"bench",
       "[WORD]",
       "Time each feature, or those with WORD in their name, on each back end",
       {"precision", "device", "threads", "isa", "json"},
       bench_command},
      {"show", "[NAME]", "List the built-in scenes, or print one as TOML", {}, show_command},
      {"devices", "", "List what carom can run on", {}, devices_command},
  };
}

std::string usage() {
  std::string text =
      "carom simulates ensembles of billiard particles, worlds of balls and trees, on GPUs and "
      "CPUs.\n\n";
  for (const Command& command : commands()) {
    text += fmt::format("  carom {:<22}{}\n", fmt::format("{} {}", command.name, command.operand),
                        command.summary);
  }
  return text +
         "\nSCENE is a TOML file or a built-in name. carom COMMAND --help lists the options.\n";
}

int dispatch(std::span<const char* const> words, engine::Cluster* cluster) {
  if (words.empty()) {
    std::cerr << usage();
    return kBadInput;
  }
  const std::string_view name = words.front();
  if (name == "--help" || name == "-h" || name == "help" || name == "--version") {
    std::cout << (name == "--version" ? fmt::format("carom {}\n", version()) : usage());
    return 0;
  }
  const std::vector<Command> all = commands();
  const auto command = std::ranges::find(all, name, &Command::name);
  if (command == all.end()) {
    std::vector<std::string> names(all.size());
    std::ranges::transform(all, names.begin(), &Command::name);
    throw InputError(io::unknown("command", name, names));
  }
  Arguments arguments = parse(*command, words);
  arguments.cluster = cluster;
  if (!arguments.help) return command->execute(arguments);
  std::cout << *arguments.help;
  return 0;
}

}  // namespace

std::vector<std::string> options_of(std::string_view command) {
  if (command == "plot of a result") return {"output", "picture", "closed-form", "width"};
  const std::vector<Command> all = commands();
  const std::vector<std::string_view>& names =
      std::ranges::find(all, command, &Command::name)->options;
  return {names.begin(), names.end()};
}

int execute(std::span<const char* const> words, engine::Cluster* cluster) try {
  // A write beyond a limit on files then fails, as on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  const int status = dispatch(words, cluster);
  if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
  return status;
} catch (const InputError& error) {
  std::cerr << "carom: " << error.what() << '\n';
  return kBadInput;
} catch (const std::exception& error) {
  std::cerr << "carom: " << error.what() << '\n';
  return kFailed;
}

}  // namespace carom::cli

int carom::command_line(int argc, const char* const* argv) {
  const int status = cli::execute({argv + 1, argv + argc}, nullptr);
  cli::Interruption::pass_on();
  return status;
}
