#pragma once

#include <filesystem>
#include <fstream>
#include <memory>

#include "carom/result.hpp"
#include "host/io/durable.hpp"

namespace carom::report {

inline constexpr const char* kSummary = "summary.json";
inline constexpr const char* kCheckpoints = "checkpoints";
inline constexpr std::uintmax_t kLargestFile = std::uintmax_t{5} << 30;

/// Where the arrays of a sweep's point lie, with a closing slash.
std::string folder_of_point(std::size_t index);
std::string file_of(const Array& array);
std::string file_of(const Array& array, const Axis& axis);

/// A file that appears whole or not at all.
class Draft {
 public:
  explicit Draft(std::filesystem::path path);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  std::ostream& stream() { return stream_; }
  const std::filesystem::path& draft_path() const { return draft_path_; }
  /// Throws std::runtime_error if any of it could not be written.
  void publish();

 private:
  std::filesystem::path path_, draft_path_;
  std::ofstream stream_;
};

/// The folder of a run's results.
class Folder {
 public:
  /// Creates it, and keeps other runs out. Throws InputError if that fails, if it holds the results
  /// of other inputs, or if it holds checkpoints and the run cannot have any.
  Folder(std::filesystem::path path, const Provenance& run);

  /// A file of that name that is not this run's own is first moved aside, to a name ending in ~.
  std::unique_ptr<Draft> draft(const std::string& name) const;
  /// Writes the arrays and sheets, and then summary.json.
  void save(const Result& result) const;

 private:
  void save_arrays(const Result& result, const std::string& folder) const;

  std::filesystem::path path_;
  io::FolderLock lock_;
  bool holds_this_run_ = false;
};

}  // namespace carom::report
