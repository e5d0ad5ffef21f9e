#include "carom/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "host/formula/formula.hpp"
#include "host/io/cells.hpp"
#include "host/io/choice.hpp"
#include "host/io/text.hpp"

namespace carom {
namespace {

/// Below 2^53, so that a count is also exact as a double.
constexpr std::uint64_t kMaxCount = 1'000'000'000'000'000;
constexpr std::uint64_t kMaxSeed = std::numeric_limits<std::uint64_t>::max();
constexpr std::uint64_t kMaxGridSide = std::numeric_limits<std::uint32_t>::max();
constexpr std::uint64_t kMaxBins = std::uint64_t{1} << 24;
constexpr std::uint64_t kMaxThreads = 1024;

constexpr auto kPrecisions =
    std::to_array<io::Choice<Precision>>({{"f64", Precision::kF64}, {"f32", Precision::kF32}});
constexpr auto kDevices = std::to_array<io::Choice<Device>>(
    {{"auto", Device::kAuto}, {"cpu", Device::kCpu}, {"gpu", Device::kGpu}});
constexpr auto kIsas = std::to_array<io::Choice<Isa>>(
    {{"portable", Isa::kPortable}, {"avx2", Isa::kAvx2}, {"avx512", Isa::kAvx512}});
constexpr auto kObservers = std::to_array<io::Choice<Observer>>({
    {"boundary-map", Observer::kBoundaryMap},
    {"density", Observer::kDensity},
    {"flight-times", Observer::kFlightTimes},
    {"lyapunov", Observer::kLyapunov},
    {"escape", Observer::kEscape},
    {"far-field", Observer::kFarField},
    {"recurrence", Observer::kRecurrence},
    {"section", Observer::kSection},
    {"diffusion", Observer::kDiffusion},
    {"phase-space", Observer::kPhaseSpace},
    {"energy", Observer::kEnergy},
    {"speeds", Observer::kSpeeds},
    {"pair-correlation", Observer::kPairCorrelation},
    {"colours", Observer::kColours},
    {"period", Observer::kPeriod},
});
constexpr auto kOptimizers = std::to_array<io::Choice<Optimizer>>(
    {{"search", Optimizer::kSearch}, {"descent", Optimizer::kDescent}});

constexpr auto kColourings = std::to_array<io::Choice<bool>>({{"speed", true}});

/// The text given for one option.
struct Argument {
  std::string_view name, text;
  Location where;

  [[noreturn]] void refuse(const std::string& expected) const {
    throw InputError(
        where, std::string(name) + " must be " + expected + ", not '" + io::excerpt(text) + "'");
  }
};

std::optional<std::uint64_t> parse_whole(std::string_view text, std::uint64_t min,
                                         std::uint64_t max) {
  static_assert(std::numeric_limits<long double>::digits >= 64, "it must hold every seed exactly");
  const std::optional<long double> number = io::parse_finite<long double>(io::trim(text));
  if (!number || *number != std::floor(*number) || *number < min || *number > max)
    return std::nullopt;
  return static_cast<std::uint64_t>(*number);
}

template <std::uint64_t Min, std::uint64_t Max>
std::uint64_t whole(const Argument& argument) {
  if (const auto number = parse_whole(argument.text, Min, Max)) return *number;
  argument.refuse("a whole number from " + std::to_string(Min) + " to " +
                  (Max == kMaxCount ? "1e15" : std::to_string(Max)));
}

double positive(const Argument& argument) {
  const std::optional<double> number = io::parse_finite(io::trim(argument.text));
  if (!number || *number <= 0) argument.refuse("a finite number above 0");
  return *number;
}

double tolerance(const Argument& argument) {
  const std::optional<double> number = io::parse_finite(io::trim(argument.text));
  if (!number || *number < 1e-20 || *number > 1e-3) argument.refuse("a number from 1e-20 to 1e-3");
  return *number;
}

template <const auto& Choices>
auto one_of(const Argument& argument) {
  return io::choose(argument.name, argument.text, Choices, argument.where);
}

/// WxH, or N for NxN.
std::optional<GridSize> parse_grid(std::string_view text, std::uint64_t max_cells) {
  const io::Cells sides = io::cells_of(text, 'x');
  const auto width = parse_whole(sides.front(), 1, kMaxGridSide);
  const auto height = parse_whole(sides.back(), 1, kMaxGridSide);
  if (sides.size() > 2 || !width || !height || *width * *height > max_cells) return std::nullopt;
  return GridSize{static_cast<std::uint32_t>(*width), static_cast<std::uint32_t>(*height)};
}

GridSize bins(const Argument& argument) {
  if (const auto size = parse_grid(argument.text, kMaxBins)) return *size;
  argument.refuse("WxH or N, with 1 to " + std::to_string(kMaxBins) + " bins in all");
}

/// None, unless all are finite.
std::vector<double> parse_numbers(std::string_view text) {
  std::vector<double> numbers;
  for (const std::string_view cell : io::cells_of(text, ',')) {
    const std::optional<double> number = io::parse_finite(cell);
    if (!number) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

Starts single_start(const Argument& argument) {
  const std::vector<double> n = parse_numbers(argument.text);
  if (n.size() != 4) argument.refuse("four finite numbers, x,y,vx,vy");
  return SingleStart{{n[0], n[1], n[2], n[3]}, argument.where};
}

Starts many_starts(const Argument& argument) {
  constexpr std::string_view kGridPrefix = "grid:";
  const std::string_view text = argument.text;
  if (text == "uniform") return UniformStarts{};
  if (text == "boundary") return BoundaryStarts{};
  if (text == "door") return DoorStarts{};
  if (text.starts_with("door:")) return DoorStarts{std::string(text.substr(text.find(':') + 1))};
  if (text.starts_with("point:")) {
    const std::vector<double> n = parse_numbers(text.substr(text.find(':') + 1));
    if (n.size() != 2) argument.refuse("point:x,y, with two finite numbers");
    return PointStarts{{n[0], n[1]}, argument.where};
  }
  if (text.starts_with(kGridPrefix)) {
    if (const auto size = parse_grid(text.substr(kGridPrefix.size()), kMaxCount))
      return GridStarts{*size};
    argument.refuse("grid:WxH, with 1 to 1e15 points in all");
  }
  if (text.empty()) argument.refuse("uniform, boundary, door, grid:WxH, point:x,y or a file");
  return FileStarts{text};
}

SectionLine section(const Argument& argument) {
  const std::vector<double> n = parse_numbers(argument.text);
  if (n.size() != 4 || (n[0] == n[2] && n[1] == n[3]))
    argument.refuse("two different points, x0,y0,x1,y1");
  return {{n[0], n[1]}, {n[2], n[3]}};
}

Region region(const Argument& argument) {
  const std::string_view kind = io::trim(argument.text.substr(0, argument.text.find(':')));
  const std::vector<double> n = parse_numbers(argument.text.substr(argument.text.find(':') + 1));
  if (kind == "disk" && n.size() == 3) return DiskRegion{{n[0], n[1]}, n[2]};
  if (kind == "box" && n.size() == 4) return BoxRegion{{n[0], n[1]}, {n[2], n[3]}};
  if (kind == "boundary" && n.size() == 2) return BoundaryRegion{{n[0], n[1]}};
  if (kind == "boundary" && n.size() == 4) return BoundaryRegion{{n[0], n[1]}, {n[2], n[3]}};
  argument.refuse("boundary:s0,s1, boundary:s0,s1,sin0,sin1, disk:x,y,r or box:x0,y0,x1,y1");
}

/// Values that are decimals but for rounding become them: 0.3, and not 0.30000000000000004.
std::vector<double> evenly_spaced(long double from, long double to, std::size_t count) {
  std::vector<double> values{static_cast<double>(from)};
  const long double rounding = 0x1p-52L * std::max(std::abs(from), std::abs(to));
  for (std::size_t i = 1; i + 1 < count; ++i) {
    const long double value = std::lerp(from, to, static_cast<long double>(i) / (count - 1));
    const double decimal = std::abs(value) < rounding
                               ? 0
                               : io::parse_finite(fmt::format("{:.14g}", value)).value_or(0);
    values.push_back(std::abs(decimal - value) < rounding ? decimal : static_cast<double>(value));
  }
  if (count > 1) values.push_back(static_cast<double>(to));
  return values;
}

double end_of_range(const Argument& argument, std::string_view text) {
  const double value = formula::evaluate(formula::parse(text, {}, argument.where), {});
  if (!std::isfinite(value)) argument.refuse("a range with finite ends");
  return value;
}

std::string as_typed(const Argument& argument) { return std::string(argument.text); }

std::vector<std::string> nodes(const Argument& argument) {
  const io::Cells names = io::cells_of(argument.text, ',');
  return {names.begin(), names.end()};
}

Window window(const Argument& argument) {
  constexpr auto kQuantities =
      std::to_array<io::Choice<std::size_t>>({{"x", 0}, {"y", 1}, {"vx", 2}, {"vy", 3}});
  Window ranges;
  for (const std::string_view part : io::cells_of(argument.text, ',')) {
    const io::Cells sides = io::cells_of(part, '=');
    const io::Cells ends = io::cells_of(sides.back(), ':');
    if (sides.size() != 2 || ends.size() != 2)
      argument.refuse("ranges of x, y, vx or vy, as in x=0:700,vx=-2:2");
    auto& range = ranges.at(io::choose("quantity", sides.front(), kQuantities, argument.where));
    const std::array stated{end_of_range(argument, ends[0]), end_of_range(argument, ends[1])};
    if (range || !(stated[1] - stated[0] > 1e-300) || std::isinf(stated[1] - stated[0]))
      argument.refuse("one range for each quantity, from low to high");
    range = stated;
  }
  return ranges;
}

void add_variation(Options& options, const Argument& argument) {
  const std::size_t equals = argument.text.find('=');
  Variation variation{std::string(io::trim(argument.text.substr(0, equals)))};
  if (equals != std::string_view::npos) {
    const io::Cells ends = io::cells_of(argument.text.substr(equals + 1), ':');
    if (ends.size() != 2) argument.refuse("name=low:high");
    variation.low = end_of_range(argument, ends[0]);
    variation.high = end_of_range(argument, ends[1]);
  }
  options.vary.push_back(std::move(variation));
}

void add_gradient(Options& options, const Argument& argument) {
  for (const std::string_view name : io::cells_of(argument.text, ',')) {
    if (name.empty()) argument.refuse("names of parameters, a,b");
    options.gradient.emplace_back(name);
  }
}

void add_sweep(Options& options, const Argument& argument) {
  const std::size_t equals = argument.text.find('=');
  const std::string_view range = argument.text.substr(equals + 1);
  const io::Cells parts = io::cells_of(range, ':');
  Sweep sweep{std::string(io::trim(argument.text.substr(0, equals))), parse_numbers(range)};

  if (const auto count = parse_whole(parts.back(), 1, kMaxSweepPoints); count && parts.size() == 3)
    sweep.values =
        evenly_spaced(end_of_range(argument, parts[0]), end_of_range(argument, parts[1]), *count);
  if (equals == std::string_view::npos || sweep.values.empty()) {
    argument.refuse(
        fmt::format("name=from:to:count, with a count of 1 to {}, or name=a,b,c", kMaxSweepPoints));
  }
  options.sweeps.push_back(std::move(sweep));
}

using Setter = void (*)(Options& options, const Argument& argument);

template <auto Field, auto Read>
void assign(Options& options, const Argument& argument) {
  options.*Field = Read(argument);
}

template <auto Read>
void assign_starts(Options& options, const Argument& argument) {
  const auto is_single = [](const Starts& any) { return std::holds_alternative<SingleStart>(any); };
  Starts starts = Read(argument);
  if (options.starts && is_single(*options.starts) != is_single(starts))
    throw InputError(argument.where, "give either start or starts, not both");
  options.starts = std::move(starts);
}

void add_observers(Options& options, const Argument& argument) {
  std::set<Observer> observers = options.observe.value_or(std::set<Observer>{});
  // An empty list is allowed: it turns off the observers that the scene asks for.
  for (const std::string_view name : io::cells_of(argument.text, ','))
    if (!name.empty()) observers.insert(io::choose("observer", name, kObservers, argument.where));
  options.observe = std::move(observers);
}

constexpr auto kSetters = std::to_array<io::Choice<Setter>>({
    {"members", assign<&Options::members, whole<1, kMaxCount>>},
    {"collisions", assign<&Options::collisions, whole<1, kMaxCount>>},
    {"time", assign<&Options::time, positive>},
    {"steps", assign<&Options::steps, whole<1, kMaxCount>>},
    {"start", assign_starts<single_start>},
    {"starts", assign_starts<many_starts>},
    {"seed", assign<&Options::seed, whole<0, kMaxSeed>>},
    {"precision", assign<&Options::precision, one_of<kPrecisions>>},
    {"observe", add_observers},
    {"bins", assign<&Options::bins, bins>},
    {"section", assign<&Options::section, section>},
    {"region", assign<&Options::region, region>},
    {"nodes", assign<&Options::nodes, nodes>},
    {"window", assign<&Options::window, window>},
    {"sweep", add_sweep},
    {"gradient", add_gradient},
    {"vary", add_variation},
    {"method", assign<&Options::optimizer, one_of<kOptimizers>>},
    {"evaluations", assign<&Options::evaluations, whole<100, 1'000'000'000>>},
    {"iterations", assign<&Options::iterations, whole<0, 1'000'000>>},
    {"rate", assign<&Options::rate, positive>},
    {"tolerance", assign<&Options::tolerance, tolerance>},
    {"box", assign<&Options::box, positive>},
    {"member", assign<&Options::member, whole<0, kMaxCount>>},
    {"every", assign<&Options::every, positive>},
    {"picture", assign<&Options::picture, as_typed>},
    {"closed-form", assign<&Options::closed_form, as_typed>},
    {"colour", assign<&Options::colours_by_speed, one_of<kColourings>>},
    {"frames", assign<&Options::frames, whole<2, 1000>>},
    {"width", assign<&Options::width, whole<100, 8000>>},
    {"checkpoint-every", assign<&Options::checkpoint_every, positive>},
    {"device", assign<&Options::device, one_of<kDevices>>},
    {"isa", assign<&Options::isa, one_of<kIsas>>},
    {"threads", assign<&Options::threads, whole<1, kMaxThreads>>},
    {"chunk", assign<&Options::chunk, whole<1, kMaxCount>>},
});

}  // namespace

void Options::set(std::string_view name, std::string_view text, const Location& where) {
  io::choose("option", name, kSetters, where)(*this, {name, text, where});
}

std::string_view name_of(Precision precision) { return io::name_among(kPrecisions, precision); }
std::string_view name_of(Isa isa) { return io::name_among(kIsas, isa); }
std::string_view name_of(Observer observer) { return io::name_among(kObservers, observer); }

}  // namespace carom
