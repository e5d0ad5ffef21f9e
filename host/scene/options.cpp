#include "carom/options.hpp"

#include <cmath>
#include <limits>
#include <utility>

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
});

/// The text given for one option.
struct Argument {
  std::string_view name, text;
  Location where;

  [[noreturn]] void refuse(const std::string& expected) const {
    throw InputError(
        where, std::string(name) + " must be " + expected + ", not '" + std::string(text) + "'");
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

Starts single_start(const Argument& argument) {
  const std::string expected = "four finite numbers, x,y,vx,vy";
  const io::Cells cells = io::cells_of(argument.text, ',');
  Start start{};
  if (cells.size() != start.size()) argument.refuse(expected);
  for (std::size_t i = 0; i < start.size(); ++i) {
    const std::optional<double> number = io::parse_finite(cells[i]);
    if (!number) argument.refuse(expected);
    start[i] = *number;
  }
  return SingleStart{start, argument.where};
}

Starts many_starts(const Argument& argument) {
  constexpr std::string_view kGridPrefix = "grid:";
  const std::string_view text = argument.text;
  if (text == "uniform") return UniformStarts{};
  if (text == "boundary") return BoundaryStarts{};
  if (text.starts_with(kGridPrefix)) {
    if (const auto size = parse_grid(text.substr(kGridPrefix.size()), kMaxCount))
      return GridStarts{*size};
    argument.refuse("grid:WxH, with 1 to 1e15 points in all");
  }
  if (text.empty()) argument.refuse("uniform, boundary, grid:WxH or a file");
  return FileStarts{text};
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
    {"start", assign_starts<single_start>},
    {"starts", assign_starts<many_starts>},
    {"seed", assign<&Options::seed, whole<0, kMaxSeed>>},
    {"precision", assign<&Options::precision, one_of<kPrecisions>>},
    {"observe", add_observers},
    {"bins", assign<&Options::bins, bins>},
    {"box", assign<&Options::box, positive>},
    {"member", assign<&Options::member, whole<0, kMaxCount>>},
    {"every", assign<&Options::every, positive>},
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
