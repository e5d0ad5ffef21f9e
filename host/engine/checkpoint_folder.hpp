#pragma once

#include <set>

#include "host/engine/checkpoint.hpp"
#include "host/io/durable.hpp"

namespace carom::engine {

/// The checkpoints of one run: a file for each batch of its points, which stands on its own.
class CheckpointFolder {
 public:
  /// Throws InputError if it is in use, or holds anything that this run may not go on from. Unless
  /// it `resumes`, that is all but the end of the same run, which it then forgets.
  CheckpointFolder(const std::filesystem::path& folder, std::vector<Fact> facts, bool resumes);

  CheckpointFolder(const CheckpointFolder&) = delete;
  CheckpointFolder& operator=(const CheckpointFolder&) = delete;
  /// Removes the folder if it is empty.
  ~CheckpointFolder();

  bool is_empty() const { return batches_.empty(); }
  /// That earlier sittings have taken.
  double seconds() const { return seconds_; }

  /// Leaves a fresh agenda as it is if its batch has no checkpoint. Throws InputError.
  void restore(u64 batch, Agenda& agenda) const;
  /// Throws std::system_error, and then leaves the last checkpoint as it was.
  void save(u64 batch, const Agenda& agenda, double seconds, bool ends_the_run);

 private:
  std::filesystem::path file_of(u64 batch) const;
  CheckpointHeader read(u64 batch, Agenda* agenda) const;

  std::filesystem::path folder_;
  io::FolderLock lock_;
  std::vector<Fact> facts_;
  std::set<u64> batches_;
  double seconds_ = 0;
};

}  // namespace carom::engine
