#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "carom/error.hpp"
#include "carom/picture.hpp"
#include "host/io/counts.hpp"
#include "host/io/file.hpp"
#include "host/io/npy.hpp"
#include "host/report/folder.hpp"
#include "host/report/json.hpp"

namespace carom {
namespace report {
namespace {

using Json = nlohmann::ordered_json;
using Path = std::filesystem::path;

double number_of(const Json& json) { return json.is_null() ? NAN : json.get<double>(); }

template <class T>
std::optional<T> optional_at(const Json& json, const char* key) {
  const Json value = json.value(key, Json());
  return value.is_null() ? std::nullopt : std::optional(value.get<T>());
}

void add_estimates(const std::string& name, const Json& json, Result& result) {
  const std::string unit = json.at("unit");
  if (!json.contains("entries")) {
    result.estimates.push_back({name, number_of(json.at("value")),
                                optional_at<double>(json, "error"), unit, json.value("note", "")});
    return;
  }
  for (std::size_t i = 0; i < json.at("entries").size(); ++i) {
    Estimate& entry = result.estimates.emplace_back(
        Estimate{json.at("entries").at(i), number_of(json.at("value").at(i)), {}, unit, "", name});
    if (i < json.at("error").size()) entry.error = number_of(json.at("error").at(i));
  }
}

io::StoredArray array_in(const Path& folder, const Json& json) {
  const Path file = folder / json.at("file").get<std::string>();
  return io::parse_stored_array(io::read_file(file, kLargestFile), file.string());
}

Array array_of(const std::string& name, const Json& json, const Path& folder) {
  Array array{name, json.at("unit"), {}, array_in(folder, json)};
  std::size_t cells = 1;
  for (const Json& axis : json.at("axes")) {
    io::StoredArray stored = array_in(folder, axis);
    auto* edges = std::get_if<std::vector<double>>(&stored);
    cells *= edges != nullptr && edges->size() > 1 ? edges->size() - 1 : 0;
    if (cells != 0) array.axes.push_back({axis.at("name"), std::move(*edges)});
  }
  if (cells == 0 || array.axes.empty() ||
      cells != std::visit([](const auto& values) { return values.size(); }, array.values))
    throw InputError({folder.string()}, fmt::format("the array '{}' does not fit its axes", name));
  return array;
}

Sheet sheet_of(const std::string& name, const Json& rows) {
  Sheet sheet{name};
  for (const auto& [column, value] : rows.front().items()) sheet.columns.push_back(column);
  for (const Json& row : rows) {
    std::vector<double>& values = sheet.rows.emplace_back();
    for (const std::string& column : sheet.columns) values.push_back(number_of(row.at(column)));
  }
  return sheet;
}

void read_length(const Json& json, Provenance& run) {
  run.collisions = optional_at<std::uint64_t>(json, "collisions");
  run.time = optional_at<double>(json, "time");
  run.steps = optional_at<std::uint64_t>(json, "steps");
}

Result findings_of(const Json& json, const Path& folder) {
  Result result{.warnings = json.at("warnings"), .digest = json.at("digest")};
  for (const auto& [name, count] : io::kCounts)
    result.counts.*count = json.at("counts").value(name, std::uint64_t{0});
  for (const auto& [name, value] : json.at("results").items()) add_estimates(name, value, result);
  for (const auto& [key, value] : json.items()) {
    if (key == "arrays") {
      for (const auto& [name, array] : value.items())
        result.arrays.push_back(array_of(name, array, folder));
    } else if (key == "checks") {
      for (const Json& check : value)
        result.checks.push_back({check.at("name"), check.at("passed"), check.at("detail")});
    } else if (key != "sweep" && value.is_array() && !value.empty() && value.front().is_object()) {
      result.sheets.push_back(sheet_of(key, value));
    }
  }
  return result;
}

Result result_of(const std::string& text, const Path& folder) {
  // Each point of a sweep is taken as it is parsed, so that they are never all held as JSON.
  std::vector<Result> points;
  bool is_in_sweep = false;
  const Json json = Json::parse(text, [&](int depth, Json::parse_event_t event, Json& parsed) {
    if (depth == 1 && event == Json::parse_event_t::key) is_in_sweep = parsed == "sweep";
    if (!is_in_sweep || depth != 2 || event != Json::parse_event_t::object_end) return true;
    Provenance& own = points.emplace_back(findings_of(parsed, folder)).provenance;
    own.parameters = parsed.at("parameters");
    read_length(parsed.at("length"), own);
    return false;
  });
  if (json.at("format") != kFormat)
    throw InputError({folder.string()}, "these results are of a later version of carom");
  Result result = findings_of(json, folder);
  result.sweep = std::move(points);
  result.is_partial = json.value("partial", false);
  result.seconds = json.at("timing").at("seconds");
  const Json& from = json.at("provenance");
  result.provenance = {.version = from.at("version"),
                       .command = from.at("command"),
                       .device = from.at("device"),
                       .precision = from.at("precision"),
                       .seed = from.at("seed"),
                       .starts = from.at("starts"),
                       .scene = from.at("scene"),
                       .scene_text = from.at("scene_text"),
                       .parameters = from.at("parameters"),
                       .swept = from.at("swept"),
                       .doors = from.at("doors"),
                       .tolerance = optional_at<double>(from, "tolerance"),
                       .inputs = from.at("inputs"),
                       .is_tree = result.counts.steps != 0};
  read_length(from, result.provenance);
  const Json found = json.value("parameters", Json::object());
  for (const auto& [name, value] : found.items()) result.provenance.varied.push_back(name);
  if (result.provenance.swept.empty() != result.sweep.empty())
    throw InputError({folder.string()}, "the summary's sweep does not fit its provenance");
  return result;
}

}  // namespace
}  // namespace report

Result load_result(const std::filesystem::path& path) {
  const std::filesystem::path file = is_directory(path) ? path / report::kSummary : path;
  try {
    return report::result_of(io::read_file(file, report::kLargestFile), file.parent_path());
  } catch (const nlohmann::json::exception& error) {
    throw InputError({file.string()}, std::string("is no summary of a run: ") + error.what());
  }
}

}  // namespace carom
