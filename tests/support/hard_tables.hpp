#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace carom::test {

/// Scenes, by name, with the kinds of joint at which particles leak or freeze.
std::map<std::string, std::string> hard_tables();

/// A scene of random walls, bulges, scatterers and baffles, which may overlap and cross.
std::string random_table(std::uint64_t seed);

}  // namespace carom::test
