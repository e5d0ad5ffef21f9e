#include "host/report/json.hpp"

#include <nlohmann/json.hpp>

#include "host/report/folder.hpp"

namespace carom::report {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFormat = 1;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json json_of(const MemberCounts& counts) {
  return {{"members", counts.members},     {"collisions", counts.collisions},
          {"completed", counts.completed}, {"lost", counts.lost},
          {"frozen", counts.frozen},       {"escaped", counts.escaped},
          {"capped", counts.capped},       {"pinned", counts.pinned},
          {"settled", counts.settled},     {"singular", counts.singular},
          {"corners", counts.corners}};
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

}  // namespace

std::string as_json(const Result& result) {
  Json json{{"format", kFormat}};
  add_findings(json, result, "");
  for (const std::string& name : result.provenance.varied)
    json["parameters"][name] = result.provenance.parameters.at(name);
  for (std::size_t i = 0; i < result.sweep.size(); ++i) {
    Json& point = json["sweep"].emplace_back();
    const Provenance& own = result.sweep[i].provenance;
    point["parameters"] = own.parameters;
    point["length"] = {{"collisions", or_null(own.collisions)},
                       {"time", or_null(own.time)},
                       {"steps", or_null(own.steps)}};
    add_findings(point, result.sweep[i], folder_of_point(i));
  }
  json["timing"] = {
      {"seconds", result.seconds},
      {"collisions_per_second", static_cast<double>(result.counts.collisions) / result.seconds}};
  json["provenance"] = json_of(result.provenance);
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::optional<std::string> inputs_of_summary(const std::string& json) {
  try {
    return Json::parse(json).at("provenance").at("inputs").get<std::string>();
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

}  // namespace carom::report
