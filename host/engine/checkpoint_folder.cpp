#include "host/engine/checkpoint_folder.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>

#include "host/io/file.hpp"

namespace carom::engine {

CheckpointFolder::CheckpointFolder(const std::filesystem::path& folder, std::vector<Fact> facts,
                                   bool resumes)
    : folder_(folder), lock_(folder), facts_(std::move(facts)) {
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const u64 batch = std::strtoull(entry.path().stem().c_str(), nullptr, 10);
    if (entry.path() == file_of(batch)) batches_.insert(batch);
  }
  bool has_ended = false;
  for (const u64 batch : batches_) {
    const CheckpointHeader header = read(batch, nullptr);
    seconds_ = std::max(seconds_, header.seconds);
    has_ended = header.ends_the_run != 0;
  }
  if (resumes || is_empty()) return;
  if (!has_ended) {
    throw InputError({folder.string()},
                     fmt::format("this run has been under way here for {:.3g} s; give --resume to "
                                 "go on, or delete this folder to start afresh",
                                 seconds_));
  }
  for (const u64 batch : std::exchange(batches_, {})) remove(file_of(batch));
  seconds_ = 0;
}

CheckpointFolder::~CheckpointFolder() { rmdir(folder_.c_str()); }

void CheckpointFolder::restore(u64 batch, Agenda& agenda) const {
  if (batches_.contains(batch)) read(batch, &agenda);
}

void CheckpointFolder::save(u64 batch, const Agenda& agenda, double seconds, bool ends_the_run) {
  io::replace_durably(file_of(batch),
                      pack_checkpoint({facts_, batch, seconds, ends_the_run ? 1U : 0U}, agenda));
  batches_.insert(batch);
}

std::filesystem::path CheckpointFolder::file_of(u64 batch) const {
  return folder_ / fmt::format("{}.bin", batch);
}

CheckpointHeader CheckpointFolder::read(u64 batch, Agenda* agenda) const {
  constexpr std::uintmax_t kLargestCheckpoint = std::uintmax_t{1} << 40;
  const Location where{file_of(batch).string()};
  CheckpointHeader header;
  io::view_file(where.source, kLargestCheckpoint, [&](std::string_view bytes) {
    header = unpack_checkpoint(bytes, facts_, where, agenda);
  });
  if (header.batch != batch)
    throw InputError(where, fmt::format("this checkpoint was saved as {}.bin", header.batch));
  return header;
}

}  // namespace carom::engine
