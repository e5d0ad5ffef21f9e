#include "host/engine/points.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "host/engine/parallel.hpp"
#include "host/engine/starts.hpp"
#include "host/io/label.hpp"

namespace carom::engine {
namespace {

constexpr double kBytesInABatch = 0x1p29;
constexpr double kMostBytesOfResults = 0x1p32;
constexpr double kMostCollisions = 1e18;

std::size_t hash_of(std::span<const std::byte> bytes) {
  return std::hash<std::string_view>{}({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

std::size_t inputs_of(const Job& job) {
  const Options& options = job.options;
  const Model& model = job.model;
  const GridSize bins = options.bins.value_or(GridSize{});
  const observe::RecurrenceSettings& region = model.settings.observers.recurrence;
  std::string text = fmt::format(
      "{} {} {} {} {} {} {} {}x{} {} {} {} {} {} {} {} {} {} {}",
      name_of(options.precision.value()), options.seed.value(), describe_starts(job), job.members,
      options.collisions.value_or(0), options.time.value_or(0), job.slowest_speed, bins.width,
      bins.height, options.box.value_or(0), options.member.value_or(0), options.every.value_or(0),
      hash_of(model.table_bytes()), hash_of(std::as_bytes(std::span(model.starts))),
      hash_of(std::as_bytes(std::span(model.numbers))), region.low.x, region.low.y, region.high.x,
      region.high.y);
  for (const auto& [name, value] : job.scene.parameters) text += fmt::format(" {}={}", name, value);
  if (options.nodes) text += fmt::format(" nodes {}", fmt::join(*options.nodes, ","));
  if (options.tolerance) text += fmt::format(" {}", *options.tolerance);
  if (options.steps) text += fmt::format(" steps {}", *options.steps);
  for (const std::string& name : options.gradient) text += " by " + name;
  for (const auto& [name, low, high] : options.vary) {
    text += fmt::format(" {}={}:{} {} {} {} {}", name, low, high,
                        options.optimizer == Optimizer::kDescent, options.evaluations.value_or(0),
                        options.iterations.value_or(0), options.rate.value_or(0));
  }
  for (const Observer observer : options.observe.value()) text += name_of(observer);
  return std::hash<std::string>{}(text);
}

/// Of its arrays, which are kept to the end.
double bytes_of_results(const Job& job) {
  const Model& model = job.model;
  const u64 histograms = model.bins - model.moments.size() * Moments::kBins;
  return 8 * static_cast<double>(histograms + model.record_fields * job.members) +
         (model.bitmap_per_member ? 0 : 2 * static_cast<double>(model.bitmap_words));
}

/// An estimate, for the job and its tally.
double bytes_at_work(const Job& job) {
  const Model& model = job.model;
  const u64 bitmaps = model.bitmap_per_member ? std::min(job.members, model.most_members()) : 1;
  return bytes_of_results(job) +
         static_cast<double>(4096 + 8 * model.table_bytes().size() + 32 * model.numbers.size() +
                             std::span(model.starts).size_bytes() + 8 * u64{model.bins} +
                             4 * bitmaps * model.bitmap_words);
}

std::size_t count_points(Scene scene, const std::vector<Sweep>& sweeps) {
  std::size_t count = 1;
  std::set<std::string> names;
  for (const auto& [name, values] : sweeps) {
    scene.set(name, 0.0);
    if (!names.insert(name).second)
      throw InputError({"--sweep"}, fmt::format("'{}' is swept twice", name));
    count *= values.size();
    if (count == 0 || count > kMaxSweepPoints)
      throw InputError({"--sweep"},
                       fmt::format("a sweep may have 1 to {} points", kMaxSweepPoints));
  }
  return count;
}

}  // namespace

Points::Points(const Scene& scene, Options options, Plan plan)
    : scene_(scene),
      options_(std::move(options)),
      sweeps_(std::exchange(options_.sweeps, {})),
      plan_(std::move(plan)),
      size_(count_points(scene, sweeps_)) {
  const auto refuse_if_too_large = [](double bytes) {
    if (bytes > kMostBytesOfResults)
      throw InputError(
          "the arrays of this run would take over 4 GiB; use fewer points, bins or starts");
  };
  if (size_ > 1) {
    const std::unique_ptr<Job> first = job_at(0);
    refuse_if_too_large(bytes_of_results(*first) * static_cast<double>(size_));
    const double bytes = std::max(bytes_at_work(*first), bytes_at_work(*job_at(size_ - 1)));
    batch_size_ = static_cast<std::size_t>(std::ceil(kBytesInABatch / bytes));
  }
  first_batch_ = batch_from(0);
  double bytes = 0;
  for_each_batch([&](const Batch& batch) {
    for (const auto& job : batch) {
      effort_ = effort_ + Effort::of(*job);
      inputs_ = stir(inputs_ + inputs_of(*job), 0);
      refuse_if_too_large(bytes += bytes_of_results(*job));
    }
    return true;
  });
  if (effort_.collisions > kMostCollisions)
    throw InputError("the run is too long: the limit is 1e18 collisions in all");
}

void Points::for_each_batch(const std::function<bool(const Batch&)>& visit) const {
  bool goes_on = visit(first_batch_);
  for (std::size_t first = batch_size_; goes_on && first < size_; first += batch_size_)
    goes_on = visit(batch_from(first));
}

std::unique_ptr<Job> Points::job_at(std::size_t point) const {
  Scene scene = scene_;
  std::vector<std::string> swept;
  std::map<std::string, double> parameters;
  std::size_t stride = size_;
  for (const auto& [name, values] : sweeps_) {
    stride /= values.size();
    const double value = values[point / stride % values.size()];
    scene.set(name, value);
    swept.push_back(name);
    parameters[name] = value;
  }
  try {
    auto job = std::make_unique<Job>(scene, options_);
    job->keeps_members = sweeps_.empty();
    plan_(*job);
    return job;
  } catch (const InputError& error) {
    if (sweeps_.empty()) throw;
    throw InputError({io::point_label(swept, parameters)}, error.what());
  }
}

Batch Points::batch_from(std::size_t first) const {
  Batch batch(std::min(batch_size_, size_ - first));
  in_parallel(batch.size(), threads_of(options_),
              [&](std::size_t i) { batch[i] = job_at(first + i); });
  return batch;
}

}  // namespace carom::engine
