#include "host/engine/partial.hpp"

#include <cstring>

#include "host/engine/results.hpp"

namespace carom::engine {
namespace {

/// Whether a member's beginning tells what the rest would: it has no end that matters.
bool counts_when_cut_short(const Job& job) {
  const Model& model = job.model;
  return !model.world && !model.tree && !job.has_way_out() && job.scene.loss == nullptr &&
         !job.observes(Observer::kEnergy) && !model.structure.observers.transport &&
         !model.structure.observers.chaos;
}

/// Finishes the paused members that have moved at all.
void cut_short(const Job& job, Parcel& parcel) {
  std::vector<std::byte> unmoved;
  std::vector<std::byte> moved;
  for (u64 i = 0, count = parcel.paused_count(); i < count; ++i) {
    const std::span bytes = parcel.paused_member(i);
    billiard::Particle<double> member{};
    std::memcpy(&member, bytes.data(), std::min(bytes.size(), sizeof member));
    (member.path > 0 ? moved : unmoved).append_range(bytes);
    if (!(member.path > 0) || fate_of(member.fate) != Fate::kRunning) continue;
    member.fate = code_of(Fate::kCompleted);
    std::memcpy(&moved[moved.size() - bytes.size()], &member.fate, sizeof member.fate);
  }
  parcel.paused = std::move(moved);
  if (!parcel.paused.empty()) open_cpu(job.options)->advance(std::array{&parcel}, {});
  parcel.paused = std::move(unmoved);
}

void drop_records_of_paused(Parcel& parcel) {
  const auto& [model, members] = parcel.task;
  const u64 fields = model->record_fields;
  if (fields == 0) return;
  std::vector<bool> is_paused(members.count);
  for (u64 i = 0; i < parcel.paused_count(); ++i)
    is_paused[static_cast<u64>(parcel.paused_index(i)) - members.first] = true;
  std::vector<double>& records = parcel.tally.records;
  std::size_t kept = 0;
  for (std::size_t i = 0; i < records.size(); ++i)
    if (!is_paused[i / fields]) records[kept++] = records[i];
  records.resize(kept);
}

}  // namespace

Result partial_result(Job job, std::vector<Parcel> row, const Study& study) {
  Tally tally;
  u64 members = 0;
  u64 events_under_way = 0;
  for (Parcel& parcel : row) {
    if (parcel.started == 0) continue;
    if (!parcel.is_finished()) {
      parcel.split(parcel.paused_count());
      if (counts_when_cut_short(job)) cut_short(job, parcel);
      if (study.condense) study.condense(job, parcel.task.members, parcel.tally);
      drop_records_of_paused(parcel);
    }
    events_under_way += parcel.paused_events();
    members += parcel.started - parcel.paused_count();
    if (tally.bins.empty()) {
      tally = std::move(parcel.tally);
    } else {
      tally.append(job.model, parcel.tally);
    }
  }

  Counts counts = tally.counts();
  counts.events += events_under_way;
  Result result = result_of(job, counts);
  if (members == 0) return result;
  // The members that count are no grid, and derivatives would take their whole runs again.
  job.members = members;
  if (std::holds_alternative<GridStarts>(job.options.starts.value()))
    job.options.starts = ListedStarts{};
  job.model.settings.observers.loss.objective.parameters = 0;
  study.collect(job, tally, result);
  result.arrays.clear();
  result.sheets.clear();
  return result;
}

}  // namespace carom::engine
