#include "host/report/json.hpp"

#include <nlohmann/json.hpp>

#include "host/io/counts.hpp"
#include "host/report/folder.hpp"

namespace carom::report {
namespace {

using Json = nlohmann::ordered_json;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json json_of(const MemberCounts& counts) {
  Json json;
  for (const auto& [name, count] : io::kCounts)
    if (count != &MemberCounts::steps || counts.steps != 0) json[name] = counts.*count;
  return json;
}

Json json_of(const Estimate& estimate) {
  Json json{{"value", estimate.value}, {"error", or_null(estimate.error)}, {"unit", estimate.unit}};
  if (!estimate.note.empty()) json["note"] = estimate.note;
  return json;
}

/// The entries of a list share one result, whose value and error are lists.
void add_estimate(Json& results, const Estimate& estimate) {
  if (estimate.list.empty()) {
    results[estimate.name] = json_of(estimate);
    return;
  }
  Json& list = results[estimate.list];
  list["value"].push_back(estimate.value);
  list.emplace("error", Json());
  if (estimate.error) list["error"].push_back(*estimate.error);
  list["unit"] = estimate.unit;
  list["entries"].push_back(estimate.name);
}

Json json_of(const Array& array, const std::string& folder) {
  Json axes = Json::array();
  for (const Axis& axis : array.axes) {
    axes.push_back({{"name", axis.name},
                    {"bins", axis.edges.size() - 1},
                    {"from", axis.edges.front()},
                    {"to", axis.edges.back()},
                    {"file", folder + file_of(array, axis)}});
  }
  return {{"file", folder + file_of(array)}, {"unit", array.unit}, {"axes", axes}};
}

Json json_of(const Sheet& sheet) {
  Json rows = Json::array();
  for (const std::vector<double>& values : sheet.rows) {
    Json& row = rows.emplace_back();
    for (std::size_t i = 0; i < values.size(); ++i) {
      const bool whole = std::abs(values[i]) < 1e15 && values[i] == std::round(values[i]);
      row[sheet.columns[i]] = whole ? Json(static_cast<std::int64_t>(values[i])) : Json(values[i]);
    }
  }
  return rows;
}

Json json_of(const Provenance& from) {
  return {{"version", from.version},
          {"command", from.command},
          {"device", from.device},
          {"precision", from.precision},
          {"tolerance", or_null(from.tolerance)},
          {"seed", from.seed},
          {"starts", from.starts},
          {"collisions", or_null(from.collisions)},
          {"time", or_null(from.time)},
          {"steps", or_null(from.steps)},
          {"scene", from.scene},
          {"parameters", from.parameters},
          {"swept", from.swept},
          {"doors", from.doors},
          {"scene_text", from.scene_text},
          {"inputs", from.inputs}};
}

/// Adds what a point of a sweep has, too.
void add_findings(Json& json, const Result& result, const std::string& folder) {
  json["counts"] = json_of(result.counts);

  json["results"] = Json::object();
  for (const Estimate& estimate : result.estimates) add_estimate(json["results"], estimate);
  for (const Array& array : result.arrays) json["arrays"][array.name] = json_of(array, folder);
  for (const Sheet& sheet : result.sheets) json[sheet.name] = json_of(sheet);
  for (const Check& check : result.checks) {
    json["checks"].push_back(
        {{"name", check.name}, {"passed", check.passed}, {"detail", check.detail}});
  }
  json["warnings"] = result.warnings;
  json["digest"] = result.digest;
}

Json json_of_point(const Result& result, std::size_t index) {
  const Provenance& own = result.provenance;
  Json point{{"parameters", own.parameters}};
  point["length"] = {{"collisions", or_null(own.collisions)},
                     {"time", or_null(own.time)},
                     {"steps", or_null(own.steps)}};
  add_findings(point, result, folder_of_point(index));
  return point;
}

std::string dumped(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

std::string as_json(const Result& result) {
  Json json{{"format", kFormat}};
  if (result.is_partial) json["partial"] = true;
  add_findings(json, result, "");
  for (const std::string& name : result.provenance.varied)
    json["parameters"][name] = result.provenance.parameters.at(name);

  json["timing"] = {
      {"seconds", result.seconds},
      {"collisions_per_second", static_cast<double>(result.counts.collisions) / result.seconds}};
  if (result.counts.steps != 0)
    json["timing"]["steps_per_second"] = static_cast<double>(result.counts.steps) / result.seconds;
  json["provenance"] = json_of(result.provenance);
  std::string text = dumped(json, 2);
  if (result.sweep.empty()) return text + "\n";

  // A line for each point, as a million of them would not fit into memory as one tree.
  text.resize(text.rfind('\n'));
  text += ",\n  \"sweep\": [";
  for (std::size_t i = 0; i < result.sweep.size(); ++i)
    text.append(i == 0 ? "\n    " : ",\n    ").append(dumped(json_of_point(result.sweep[i], i)));
  return std::move(text) + "\n  ]\n}\n";
}

std::string as_valid_utf8(std::string_view text) { return Json::parse(dumped(text)); }

std::optional<std::string> inputs_of_summary(const std::string& json) {
  try {
    const auto skip_sweep = [](int depth, Json::parse_event_t event, const Json& key) {
      return depth != 1 || event != Json::parse_event_t::key || key != "sweep";
    };
    return Json::parse(json, skip_sweep).at("provenance").at("inputs").get<std::string>();
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

}  // namespace carom::report
