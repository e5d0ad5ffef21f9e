#include "kernels/backend.hpp"

namespace carom {

std::vector<Tally> Backend::run_all(std::span<const Task> tasks, const Progress& progress) {
  std::vector<Parcel> parcels(tasks.size());
  std::vector<Parcel*> unfinished(tasks.size());
  for (std::size_t i = 0; i < tasks.size(); ++i) unfinished[i] = &(parcels[i] = {tasks[i]});
  while (!unfinished.empty()) {
    advance(unfinished, progress);
    std::erase_if(unfinished, std::mem_fn(&Parcel::is_finished));
  }
  std::vector<Tally> tallies;
  tallies.reserve(parcels.size());
  for (Parcel& parcel : parcels) tallies.push_back(std::move(parcel.tally));
  return tallies;
}

Tally Backend::run(const Model& model, const MemberRange& members, const Progress& progress) {
  const Task task{&model, members};
  return std::move(run_all({&task, 1}, progress).front());
}

}  // namespace carom
