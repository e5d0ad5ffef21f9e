#include "host/engine/checkpoint.hpp"

#include <array>

#include "fuzz/target.hpp"
#include "host/analysis/studies.hpp"
#include "host/engine/fleet.hpp"
#include "kernels/cpu/cpu_backend.hpp"

// An input is a byte that chooses a run, and then a checkpoint without its checksum, which no
// fuzzer would guess.

namespace carom::fuzz {
namespace {

std::vector<engine::Fact> facts() { return {{"command", "run"}, {"seed", "0"}}; }

/// One of each system.
const std::vector<engine::Job>& jobs() {
  static const std::vector<engine::Job> all = [] {
    std::vector<engine::Job> made;
    for (const std::string& text :
         {Scene::load("two-door-sinai").text(), Scene::load("wedge").text(),
          std::string("[spheres]\nbox = [6, 6]\n[[ball]]\ncount = 2\nradius = 0.5\nspeed = 1\n"),
          std::string("[tree]\nlevels = 1\nwavelength = 50\n[run]\nsteps = 1e5\n")}) {
      analysis::plan_observers(made.emplace_back(Scene::parse(text), Options{.members = 5}));
    }
    return made;
  }();
  return all;
}

engine::Agenda agenda_of(const engine::Job& job) {
  return engine::Agenda(std::array{Task{&job.model, {0, job.members}}});
}

}  // namespace

std::vector<std::string> seeds() {
  std::vector<std::string> all;
  for (const engine::Job& job : jobs()) {
    for (const std::size_t shares : {1, 3}) {
      Backends backends;
      while (backends.size() < shares)
        backends.push_back(std::make_unique<cpu::CpuBackend>(Isa::kPortable, 1, 1));
      engine::Agenda agenda = agenda_of(job);
      engine::Fleet(std::move(backends)).advance(agenda, [](u64, u64) { return false; });
      const std::string bytes = engine::pack_checkpoint({facts()}, agenda);
      all.push_back(static_cast<char>(&job - jobs().data()) +
                    bytes.substr(0, bytes.size() - sizeof(u64)));
    }
  }
  return all;
}

void read(std::string_view bytes) {
  if (bytes.empty()) return;
  const engine::Job& job = jobs()[static_cast<unsigned char>(bytes.front()) % jobs().size()];
  std::string stored(bytes.substr(1));
  const u64 checksum = engine::checksum_of(stored);
  stored.append(reinterpret_cast<const char*>(&checksum), sizeof checksum);

  engine::Agenda agenda = agenda_of(job);
  engine::unpack_checkpoint(stored, facts(), {"0.bin"}, &agenda);
  agenda.deal(3);
  u64 next = 0;
  for (const Parcel& parcel : agenda.rows.front()) {
    const auto [first, count] = parcel.task.members;
    require(first == std::exchange(next, next + count) && count != 0 &&
            parcel.unfinished() <= count);
  }
  require(next == job.members);
}

}  // namespace carom::fuzz
