#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <iostream>
#include <memory>
#include <nlohmann/json.hpp>

#include "carom/math/random.hpp"
#include "host/cli/commands.hpp"
#include "host/scene/description.hpp"

// Times library calls, from the compiled table to the result, beside the textbook kernel.

namespace carom::cli {
namespace {

using Json = nlohmann::ordered_json;

struct Workload {
  std::string name;
  std::string scene;
  std::vector<std::pair<std::string, std::string>> options;
  Result (*command)(const Scene&, const Options&) = run;
  std::function<std::string()> text;  ///< Of the scene, if it is not built in.
  bool counts_orbits =
      false;  ///< In place of collisions, which say little of the work under a force.
};

std::string in_field(const std::string& scene) {
  return Scene::load(scene).text() + "[particle]\nomega = 1\n";
}

/// Disks of radius 0.3, one to a unit of area, each moved at random within its square.
std::string disks_in_a_box(int across) {
  std::string text = fmt::format(
      "[[obstacle]]\ntype = 'polygon'\nvertices = [[0, 0], [{0}, 0], [{0}, {0}], [0, {0}]]\n",
      across);
  for (int i = 0; i < across * across; ++i) {
    const Vec2<double> shift = uniform_pair<double>(0, i, Purpose::kPosition, 0);
    const auto [row, column] = std::div(i, across);
    text += fmt::format("[[obstacle]]\ntype = 'circle'\ncenter = [{}, {}]\nradius = 0.3\n",
                        column + 0.31 + 0.38 * shift.x, row + 0.31 + 0.38 * shift.y);
  }
  return text;
}

std::string with_door(const std::string& text, double from, double to) {
  return fmt::format("{}\n[[door]]\narc_length = [{}, {}]\n", text, from, to);
}

/// The tables that DynamicalBilliards.jl was timed on, with each observer that it was timed with.
/// Doors take a fortieth of the boundary.
void add_peer_tables(std::vector<Workload>& all) {
  struct PeerTable {
    std::string name;
    std::string text;
    double perimeter;
  };
  const auto builtin = [](const char* name) { return Scene::load(name).text(); };
  const std::vector<PeerTable> tables{
      {"stadium", builtin("stadium"), 5.14},
      {"sinai", builtin("sinai"), 5.57},
      {"mushroom", builtin("mushroom"), 7.14},
      {"lorentz", builtin("lorentz"), 1.57},
      {"ellipse", builtin("ellipse"), 4.84},
      {"sinai in a field", in_field("sinai"), 5.57},
      {"64-gon", "[[obstacle]]\ntype = 'regular-polygon'\nsides = 64\nradius = 1", 6.28},
      {"1e3 disks", disks_in_a_box(32), 2058}};
  for (const PeerTable& table : tables) {
    const auto closed = [text = table.text] { return text; };
    if (std::ranges::find(all, table.name, &Workload::name) == all.end())
      all.push_back({.name = table.name, .text = closed});
    for (const char* observer : {"boundary-map", "lyapunov"})
      all.push_back({table.name + " " + observer, "", {{"observe", observer}}, run, closed});
    all.push_back({table.name + " escape", "", {{"observe", "escape"}}, run, [table] {
                     return with_door(table.text, 0.06, 0.06 + table.perimeter / 40);
                   }});
  }
}

std::vector<Workload> workloads() {
  std::vector<Workload> all;
  for (const BuiltinScene& scene : builtin_scenes()) {
    const bool is_flow = scene::describe(Scene::load(std::string(scene.name))).is_flow();
    all.push_back({.name = fmt::format("{}{}", scene.name, is_flow ? " orbits" : ""),
                   .scene = std::string(scene.name),
                   .counts_orbits = is_flow});
  }
  all.push_back(
      {"two-centres lyapunov orbits", "two-centres", {{"observe", "lyapunov"}}, run, {}, true});
  all.push_back({"sinai under gravity orbits",
                 "",
                 {{"time", "100"}},
                 run,
                 [] { return Scene::load("sinai").text() + "[particle]\npotential = 'y'\n"; },
                 true});
  add_peer_tables(all);
  for (const std::string observer : {"density", "flight-times", "recurrence"})
    all.push_back({"stadium " + observer, "stadium", {{"observe", observer}}});
  all.insert(
      all.end(),
      {{"stadium section", "stadium", {{"section", "0.5,0,0.5,1"}}},
       {"stadium timed", "stadium", {{"time", "1000"}}},
       {"stadium 10 collisions", "stadium", {{"collisions", "10"}}},
       {"stadium 1000 points", "stadium", {{"sweep", "l=0.5:1.5:1000"}}},
       {"leaky-stadium escape", "leaky-stadium", {{"observe", "escape"}}},
       {"lorentz diffusion", "lorentz", {{"observe", "diffusion"}}},
       {"microcavity far-field", "microcavity", {{"observe", "far-field"}}},
       {"mushroom portion", "mushroom", {{"start", "0.05,0.3,0.6,0.8"}, {"box", "0.05"}}, portion},
       {"mushroom chaotic fraction", "mushroom", {}, portion},
       {.name = "ellipse in a field", .text = [] { return in_field("ellipse"); }},
       {.name = "diffuse circle",
        .text =
            [] {
              return "[[obstacle]]\ntype = 'circle'\ncenter = [0, 0]\nradius = 1\nsurface = "
                     "'diffuse'";
            }},
       {.name = "1e5 disks", .text = [] { return disks_in_a_box(316); }}});
  return all;
}

struct Target {
  std::string name;
  Options options;
  std::string baseline;
};

std::vector<Target> targets(const Options& given) {
  const Devices found = devices();
  std::vector<Target> all;
  Options options = given;
  if (given.device != Device::kGpu) {
    options.device = Device::kCpu;
    options.threads = given.threads.value_or(1);
    for (const Isa isa : given.isa ? std::vector{*given.isa} : found.isas) {
      options.isa = isa;
      all.insert(all.begin(), {std::string(name_of(isa)), options, "textbook_cpu"});
    }
  }
  if (given.device == Device::kGpu || (given.device != Device::kCpu && !found.gpus.empty())) {
    options.device = Device::kGpu;
    all.insert(all.begin(), {"gpu", options, "textbook_gpu"});
  }
  return all;
}

/// The baseline's rate for each of its tables. It is a program of its own, built beside this one.
std::map<std::string, double> baseline_rates(const std::string& program, Precision precision) {
  const std::filesystem::path folder =
      std::filesystem::read_symlink("/proc/self/exe").parent_path();
  std::map<std::string, double> rates;
  if (!std::filesystem::exists(folder / program)) {
    std::cerr << "carom: warning: the baseline " << program << " is not beside this program\n";
    return rates;
  }
  // Through the environment, the shell cannot take any of the path for syntax.
  setenv("CAROM_BASELINE", (folder / program).c_str(), 1);
  // NOLINTNEXTLINE(bugprone-command-processor)
  const std::unique_ptr<FILE, int (*)(FILE*)> output(popen(R"("$CAROM_BASELINE")", "r"), pclose);
  for (std::array<char, 512> line{};
       output && std::fgets(line.data(), line.size(), output.get()) != nullptr;) {
    const Json row = Json::parse(line.data());
    if (row.at("precision") == name_of(precision))
      rates[row.at("table")] = row.at("collisions_per_second");
  }
  return rates;
}

/// Collisions or orbits a second: the best of three runs, of a size that makes start-up small.
double rate_of(const Workload& workload, Options options) {
  const double seconds = options.device == Device::kGpu ? 0.5 : 0.15;
  for (const auto& [name, text] : workload.options) options.set(name, text, {"bench"});
  options.members = 256;
  const Scene scene = workload.text ? Scene::parse(workload.text()) : Scene::load(workload.scene);
  std::chrono::steady_clock::time_point began;
  double best = 0;
  for (int timed = 0; timed < 3;) {
    options.on_start = [&](const Provenance& /*run*/) { began = std::chrono::steady_clock::now(); };
    Result result = workload.command(scene, options);
    result.seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    if (!result.succeeded()) throw std::runtime_error("members were lost in " + workload.name);
    best = std::max(best, static_cast<double>(workload.counts_orbits ? result.counts.members
                                                                     : result.counts.collisions) /
                              result.seconds);
    if (result.seconds < seconds) {
      *options.members *= result.seconds < seconds / 4 ? 4 : 2;
    } else {
      ++timed;
    }
  }
  return best;
}

class RateTable {
 public:
  explicit RateTable(bool as_json) : as_json_(as_json) {
    if (!as_json_)
      std::cout << fmt::format(kRow, "back end", "workload", "a second", "textbook", "ratio");
  }

  void add(const Target& target, const std::string& workload, double rate,
           std::optional<double> baseline) {
    rows_.push_back(
        {{"back_end", target.name},
         {"workload", workload},
         {workload.ends_with("orbits") ? "orbits_per_second" : "collisions_per_second", rate},
         {"textbook", baseline ? Json(*baseline) : Json()}});
    if (as_json_) return;
    std::cout << fmt::format(kRow, target.name, workload, fmt::format("{:.2e}", rate),
                             baseline ? fmt::format("{:.2e}", *baseline) : "",
                             baseline ? fmt::format("{:.1f}", rate / *baseline) : "")
              << std::flush;
  }

  void finish() const {
    if (as_json_) std::cout << rows_.dump(2) << '\n';
  }

 private:
  static constexpr std::string_view kRow = "{:<10}{:<32}{:>12}{:>12}{:>8}\n";
  bool as_json_;
  Json rows_ = Json::array();
};

}  // namespace

int bench_command(const Arguments& arguments) {
  std::vector<Workload> chosen = workloads();
  std::erase_if(chosen, [&](const Workload& w) {
    return w.name.find(arguments.operand) == std::string::npos ||
           (w.counts_orbits && arguments.options.precision == Precision::kF32);
  });
  if (chosen.empty())
    throw InputError(fmt::format("no workload has '{}' in its name", arguments.operand));

  RateTable sheet(arguments.json);
  std::map<std::string, std::map<std::string, double>> baselines;
  for (const Target& target : targets(arguments.options)) {
    if (!baselines.contains(target.baseline)) {
      baselines[target.baseline] =
          baseline_rates(target.baseline, target.options.precision.value_or(Precision::kF64));
    }
    const std::map<std::string, double>& textbook = baselines[target.baseline];
    double product = 1;
    double textbook_product = 1;
    int compared = 0;
    for (const Workload& workload : chosen) {
      const double rate = rate_of(workload, target.options);
      const auto baseline = textbook.find(workload.name);
      sheet.add(target, workload.name, rate,
                baseline == textbook.end() ? std::nullopt : std::optional(baseline->second));
      if (baseline == textbook.end()) continue;
      product *= rate;
      textbook_product *= baseline->second;
      ++compared;
    }
    if (compared > 1) {
      sheet.add(target, "geometric mean", std::pow(product, 1.0 / compared),
                std::pow(textbook_product, 1.0 / compared));
    }
  }
  sheet.finish();
  return 0;
}

}  // namespace carom::cli
