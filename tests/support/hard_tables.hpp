#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace carom::test {

/// Scenes, by name, with the kinds of joint at which particles leak or freeze.
std::map<std::string, std::string> hard_tables();

/// The same for curves, lattices, surfaces and users' obstacles.
std::map<std::string, std::string> rich_tables();

/// Random curves, lattices, surfaces and fields, in any combination.
std::string random_rich_table(std::uint64_t seed);

/// Disks of radius 0.2 that may overlap, one to a unit of area, in a square.
std::string disk_field(int disks);

/// A scene of random walls, bulges, scatterers and baffles, which may overlap and cross.
std::string random_table(std::uint64_t seed);

}  // namespace carom::test
