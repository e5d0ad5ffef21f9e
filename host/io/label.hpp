#pragma once

#include <fmt/format.h>

#include <map>
#include <string>
#include <vector>

namespace carom::io {

/// A point of a sweep, as messages name it: "at r=0.1 w=2".
inline std::string point_label(const std::vector<std::string>& swept,
                               const std::map<std::string, double>& parameters) {
  std::string label = "at";
  for (const std::string& name : swept) label += fmt::format(" {}={}", name, parameters.at(name));
  return label;
}

}  // namespace carom::io
