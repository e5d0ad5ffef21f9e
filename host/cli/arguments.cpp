#include "host/cli/arguments.hpp"

// Its regular expressions take longer to build than a small run takes.
#define CXXOPTS_NO_REGEX
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cxxopts.hpp>

#include "host/io/suggest.hpp"

namespace carom::cli {
namespace {

struct Flag {
  std::string_view name;
  std::string_view value;  ///< Empty for a switch.
  std::string_view help;
};

constexpr auto kFlags = std::to_array<Flag>({
    {"members", "N", "Size of the ensemble; counts may be written 1e6"},
    {"collisions", "K", "Collisions of each member"},
    {"time", "T", "Time of each member; the first limit reached ends it"},
    {"steps", "K", "Steps of each member, in a stepped world or of a tree"},
    {"start", "x,y,vx,vy", "One start; further members start next to it"},
    {"starts", "KIND",
     "uniform, boundary, door, door:NAME, grid:WxH, point:x,y, or a CSV or .npy file"},
    {"observe", "a,b",
     "boundary-map, density, flight-times, lyapunov, escape, far-field, recurrence, section, "
     "diffusion, phase-space, energy, speeds, pair-correlation, colours, period"},
    {"section", "x0,y0,x1,y1", "A Poincaré section: crossings of this segment from right to left"},
    {"region", "KIND:...",
     "For recurrence: boundary:s0,s1[,sin0,sin1], disk:x,y,r or box:x0,y0,x1,y1"},
    {"nodes", "T,TL,...", "The nodes of a tree to trace or observe, or all"},
    {"window", "x=a:b,vx=c:d", "Ranges of a node's x, y, vx or vy, for its portraits and portion"},
    {"bins", "WxH", "Bins of the histograms (default 128x128)"},
    {"box", "D",
     "Side of a box, in arc length and in sin φ, or as a share of a tree's window (default 0.01)"},
    {"member", "I", "The member to replay (default 0)"},
    {"every", "DT", "Sample in time, and not at collisions"},
    {"set", "name=value", "Change a parameter of the scene; may be repeated"},
    {"sweep", "name=from:to:count", "Run for each of these values; may be repeated"},
    {"gradient", "a,b", "Derivatives of the loss by these parameters"},
    {"vary", "name=low:high", "A parameter to change, and its range; may be repeated"},
    {"method", "M", "search (default), which is global, or descent"},
    {"evaluations", "N", "Trials of the search (default up to 150000)"},
    {"iterations", "N", "Steps of descent (default 100)"},
    {"rate", "R", "Each step of descent subtracts R times the gradient (default 0.01)"},
    {"output", "FILE", "The .png or .svg to draw, or the .gif to animate"},
    {"picture", "NAME", "Which of a result's pictures to draw (default the first)"},
    {"colour", "speed", "Colour orbits and balls by their speed"},
    {"closed-form", "FORMULA", "A function of the parameters, to draw with a sweep"},
    {"frames", "N", "Frames of an animation (default 120)"},
    {"width", "PIXELS", "Width of the picture"},
    {"seed", "S", "Seed of the random starts (default 0)"},
    {"precision", "P", "f64 (default) or f32"},
    {"tolerance", "E", "Relative error of a step under forces (default machine precision)"},
    {"device", "D", "auto (default), cpu or gpu"},
    {"threads", "N", "CPU threads (default all)"},
    {"isa", "NAME", "portable, avx2 or avx512 (default the fastest)"},
    {"chunk", "N", "Members that a thread or the GPU takes at a time"},
    {"out", "DIR", "Write the summary, arrays, tables, pictures and a report into this folder"},
    {"checkpoint-every", "SECONDS", "With --out: save the run's progress so often (default 60)"},
    {"resume", "", "With --out: go on from the checkpoint there, if there is one"},
    {"json", "", "Print the summary as JSON, and nothing else"},
});

cxxopts::Options parser_of(const Command& command) {
  cxxopts::Options parser(fmt::format("carom {} {}", command.name, command.operand),
                          std::string(command.summary) + ".\n");
  parser.custom_help("[options]").set_width(100).allow_unrecognised_options();
  for (const Flag& flag : kFlags) {
    if (std::ranges::find(command.options, flag.name) == command.options.end()) continue;
    std::string names(flag.name);
    if (names == "members") names.insert(0, "n,");
    if (names == "output") names.insert(0, "o,");
    if (flag.value.empty()) {
      parser.add_options()(names, std::string(flag.help));
    } else {
      parser.add_options()(names, std::string(flag.help), cxxopts::value<std::string>(),
                           std::string(flag.value));
    }
  }
  parser.add_options()("h,help", "Print this help");
  return parser;
}

[[noreturn]] void refuse_option(const Command& command, const std::string& word) {
  const std::string option = word.substr(0, word.find('='));
  if (std::ranges::any_of(
          kFlags, [&](const Flag& flag) { return option == fmt::format("--{}", flag.name); })) {
    throw InputError(fmt::format("{} does not apply to carom {}", option, command.name));
  }
  std::vector<std::string> known;
  known.reserve(command.options.size());
  for (const std::string_view name : command.options) known.push_back(fmt::format("--{}", name));
  throw InputError(io::unknown("option", option, known));
}

void take(Arguments& arguments, const cxxopts::KeyValue& given) {
  const std::string& name = given.key();
  const std::string& text = given.value();
  arguments.given.push_back(name);
  if (name == "json") {
    arguments.json = given.as<bool>();
  } else if (name == "resume") {
    arguments.options.resume = given.as<bool>();
  } else if (name == "out") {
    arguments.out = text;
  } else if (name == "output") {
    arguments.output = text;
  } else if (name == "set") {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos)
      throw InputError({"--set"}, fmt::format("expected name=value, not '{}'", text));
    arguments.settings.emplace_back(text.substr(0, equals), text.substr(equals + 1));
  } else {
    arguments.options.set(name, text, {"--" + name});
  }
}

}  // namespace

Scene Arguments::scene() const {
  Scene loaded = Scene::load(operand);
  for (const auto& [name, formula] : settings) {
    if (std::ranges::find(options.sweeps, name, &Sweep::parameter) != options.sweeps.end())
      throw InputError({"--sweep"}, fmt::format("'{}' is both set and swept", name));
    loaded.set(name, formula);
  }
  return loaded;
}

Arguments parse(const Command& command, std::span<const char* const> words) try {
  cxxopts::Options parser = parser_of(command);
  const cxxopts::ParseResult parsed = parser.parse(static_cast<int>(words.size()), words.data());
  if (parsed.count("help") != 0) return {.help = parser.help()};

  Arguments arguments;
  for (const std::string& word : parsed.unmatched()) {
    if (word.starts_with('-')) refuse_option(command, word);
    if (command.operand.empty() || !arguments.operand.empty())
      throw InputError(fmt::format("unexpected argument '{}'", word));
    arguments.operand = word;
  }
  if (arguments.operand.empty() && command.operand.starts_with("SCENE")) {
    throw InputError(fmt::format("carom {} needs a scene: a TOML file, or a name from carom show",
                                 command.name));
  }
  for (const cxxopts::KeyValue& given : parsed.arguments()) take(arguments, given);
  return arguments;
} catch (const cxxopts::exceptions::exception& error) {
  throw InputError(error.what());
}

}  // namespace carom::cli
