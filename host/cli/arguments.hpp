#pragma once

#include <span>

#include "carom/carom.hpp"

namespace carom::cli {

/// A command line, once read.
struct Arguments {
  std::string operand;  ///< The scene, or what else follows the command.
  Options options;
  std::vector<std::pair<std::string, std::string>> settings;
  std::optional<std::filesystem::path> out;
  std::optional<std::filesystem::path> output;
  std::vector<std::string> given;  ///< The names of the options.
  bool json = false;
  std::optional<std::string> help;  ///< The text to print, if that was asked for.

  engine::Cluster* cluster = nullptr;

  Scene scene() const;
};

struct Command {
  std::string_view name;
  std::string_view operand;  ///< In brackets if it may be left out.
  std::string_view summary;
  std::vector<std::string_view> options;
  int (*execute)(const Arguments&);
};

/// Reads what follows a command's name. Throws InputError.
Arguments parse(const Command& command, std::span<const char* const> words);

}  // namespace carom::cli
