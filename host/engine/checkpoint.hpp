#pragma once

#include <string>
#include <string_view>

#include "carom/error.hpp"
#include "host/engine/agenda.hpp"

// The format of a checkpoint, as docs/long-runs.md gives it.

namespace carom::engine {

/// Something that decides a run's results, in words that a refusal can quote.
struct Fact {
  std::string name, value;
};

struct CheckpointHeader {
  std::vector<Fact> facts;
  u64 batch = 0;
  double seconds = 0;  ///< That the run has taken, over all its sittings.
  u64 ends_the_run = 0;
};

std::string pack_checkpoint(const CheckpointHeader& header, const Agenda& agenda);

/// Also fills a fresh agenda, if given one. Throws InputError if the bytes are damaged, of a later
/// format, or of a run with other facts.
CheckpointHeader unpack_checkpoint(std::string_view bytes, const std::vector<Fact>& facts,
                                   const Location& where, Agenda* agenda = nullptr);

u64 checksum_of(std::string_view bytes);

}  // namespace carom::engine
