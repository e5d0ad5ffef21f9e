#include "host/cli/bench.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <iostream>
#include <memory>
#include <nlohmann/json.hpp>

#include "host/cli/workloads.hpp"

// Times library calls, from the compiled table to the result, beside the textbook kernel.

namespace carom::cli {
namespace {

using Json = nlohmann::ordered_json;

struct Target {
  std::string name;
  Options options;
  std::string baseline;

  std::string precision() const { return std::string(name_of(options.precision.value())); }
};

std::vector<Target> targets_in_one_precision(const Options& given) {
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

std::vector<Target> targets(Options given) {
  if (given.precision) return targets_in_one_precision(given);
  std::vector<Target> all;
  for (const Precision precision : {Precision::kF64, Precision::kF32}) {
    given.precision = precision;
    all.append_range(targets_in_one_precision(given));
  }
  return all;
}

/// The baseline's rates, by precision and table. It is a program of its own, built beside this one.
std::map<std::string, double> baseline_rates(const std::string& program) {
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
    rates[row.at("precision").get<std::string>() + row.at("table").get<std::string>()] =
        row.at("collisions_per_second");
  }
  return rates;
}

std::uint64_t work_in(const Result& result, Work work) {
  if (work == Work::kCollisions) return result.counts.collisions;
  return result.counts.members * (work == Work::kSteps ? result.provenance.steps.value() : 1);
}

/// Work a second: the best of three runs, of a size that makes start-up small.
double rate_of(const Workload& workload, Options options) {
  const double seconds = options.device == Device::kGpu ? 0.5 : 0.15;
  options = workload.over(options);
  const Scene scene = workload.load();
  std::chrono::steady_clock::time_point began;
  double best = 0;
  for (int timed = 0; timed < 3;) {
    options.on_start = [&](const Provenance& /*run*/) { began = std::chrono::steady_clock::now(); };
    Result result = workload.command(scene, options);
    result.seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    if (!result.succeeded()) throw std::runtime_error("members were lost in " + workload.name);
    best = std::max(best, static_cast<double>(work_in(result, workload.work)) / result.seconds);
    if (result.seconds < seconds) {
      options.members.value() *= result.seconds < seconds / 4 ? 4 : 2;
    } else {
      ++timed;
    }
  }
  return best;
}

class RateTable {
 public:
  RateTable(bool as_json, std::ostream& out) : as_json_(as_json), out_(out) {
    if (!as_json_)
      out_ << fmt::format(kRow, "back end", "workload", "a second", "textbook", "ratio");
  }

  void add(const Target& target, const std::string& workload, double rate,
           std::optional<double> baseline, Work work = Work::kCollisions) {
    constexpr std::array kRates{"collisions_per_second", "orbits_per_second", "steps_per_second"};
    rows_.push_back({{"back_end", target.name},
                     {"precision", target.precision()},
                     {"workload", workload},
                     {kRates.at(static_cast<std::size_t>(work)), rate},
                     {"textbook", baseline ? Json(*baseline) : Json()}});
    if (as_json_) return;
    out_ << fmt::format(kRow, target.name + " " + target.precision(), workload,
                        fmt::format("{:.2e}", rate),
                        baseline ? fmt::format("{:.2e}", *baseline) : "",
                        baseline ? fmt::format("{:.1f}", rate / *baseline) : "")
         << std::flush;
  }

  void finish() const {
    if (as_json_) out_ << rows_.dump(2) << '\n';
  }

 private:
  static constexpr std::string_view kRow = "{:<14}{:<34}{:>12}{:>12}{:>8}\n";
  bool as_json_;
  std::ostream& out_;
  Json rows_ = Json::array();
};

}  // namespace

void bench(const std::string& word, const Options& options, bool as_json, std::ostream& out) {
  std::vector<Workload> chosen = workloads();
  std::erase_if(chosen,
                [&](const Workload& w) { return !w.name.contains(word) || !w.allows(options); });
  if (chosen.empty()) throw InputError(fmt::format("no workload has '{}' in its name", word));

  RateTable sheet(as_json, out);
  std::map<std::string, std::map<std::string, double>> baselines;
  for (const Target& target : targets(options)) {
    if (!baselines.contains(target.baseline))
      baselines[target.baseline] = baseline_rates(target.baseline);
    const std::map<std::string, double>& textbook = baselines[target.baseline];
    double product = 1;
    double textbook_product = 1;
    int compared = 0;
    for (const Workload& workload : chosen) {
      if (!workload.allows(target.options)) continue;
      const double rate = rate_of(workload, target.options);
      const auto baseline = textbook.find(target.precision() + workload.name);
      sheet.add(target, workload.name, rate,
                baseline == textbook.end() ? std::nullopt : std::optional(baseline->second),
                workload.work);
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
}

}  // namespace carom::cli
