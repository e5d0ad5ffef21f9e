#include "kernels/gpu/device_tasks.hpp"

#include <algorithm>

#include "carom/spheres/settings.hpp"
#include "carom/tree/settings.hpp"

namespace carom::gpu {
namespace {

/// Deals out the places of arrays in one buffer.
class Arena {
 public:
  std::size_t size() const { return size_; }
  std::size_t take(std::size_t bytes) { return std::exchange(size_, size_ + (bytes + 7) / 8 * 8); }

 private:
  std::size_t size_ = 0;
};

template <class T>
std::span<const std::byte> bytes_of(const T* first, std::size_t count = 1) {
  return std::as_bytes(std::span(first, count));
}

/// Calls `visit` with each pointer of a task to its inputs, and their bytes.
template <class Visit>
void for_each_input(const Model& model, DeviceTask& task, Visit visit) {
  const auto visit_system = [&](const auto& structure, const auto& settings) {
    visit(task.structure, bytes_of(&structure));
    visit(task.settings, bytes_of(&settings));
  };
  if (model.world) {
    visit_system(model.world->structure, *model.world);
  } else if (model.tree) {
    visit_system(model.tree->structure, *model.tree);
  } else {
    visit_system(model.structure, model.settings);
  }
  visit(task.table, model.table_bytes());
  visit(task.lists, bytes_of(model.lists.data(), model.lists.size()));
  visit(task.starts, bytes_of(model.starts.data(), model.starts.size()));
  visit(task.numbers, bytes_of(model.numbers.data(), model.numbers.size()));
  if (model.dynamics) visit(task.dynamics, bytes_of(&*model.dynamics));
}

/// The same for the outputs of all tasks. Their bins come first, in a row.
template <class Tasks, class Visit>
void for_each_output(std::span<Parcel* const> parcels, Tasks& tasks, Visit visit) {
  const auto of_all = [&](auto pointer, auto array) {
    for (std::size_t i = 0; i < tasks.size(); ++i)
      visit(tasks[i].outputs.*pointer, std::as_writable_bytes(std::span(parcels[i]->tally.*array)));
  };
  of_all(&Outputs::bins, &Tally::bins);
  of_all(&Outputs::marks, &Tally::marks);
  of_all(&Outputs::ranks, &Tally::ranks);
  of_all(&Outputs::records, &Tally::records);
}

/// Allocates one buffer for all that `for_each` visits, and aims their pointers into it.
template <class ForEach>
std::pair<Buffer, std::size_t> lay_out(Device& device, ForEach for_each) {
  Arena arena;
  for_each([&](auto& /*pointer*/, auto bytes) { arena.take(bytes.size()); });
  const Buffer buffer = device.allocate(arena.size());
  arena = {};
  for_each([&]<class T>(T*& pointer, auto bytes) {
    pointer =
        reinterpret_cast<T*>(static_cast<std::byte*>(buffer.get()) + arena.take(bytes.size()));
  });
  return {buffer, arena.size()};
}

std::ptrdiff_t offset_in(const Buffer& buffer, const void* pointer) {
  return static_cast<const std::byte*>(pointer) - static_cast<const std::byte*>(buffer.get());
}

template <class ForEach>
void upload(Device& device, const Buffer& buffer, std::size_t size, ForEach for_each) {
  std::vector<std::byte> staged(size);
  for_each([&](const void* pointer, std::span<const std::byte> bytes) {
    std::ranges::copy(bytes, staged.begin() + offset_in(buffer, pointer));
  });
  device.upload(buffer.get(), staged);
}

}  // namespace

DeviceTasks::DeviceTasks(Device& device, std::span<Parcel* const> parcels)
    : device_(device), parcels_(parcels) {
  bool is_fresh = true;
  for (Parcel* parcel : parcels) {
    const auto& [model, members] = parcel->task;
    parcel->open();
    tasks_.push_back({.first_ticket = std::exchange(tickets_, tickets_ + parcel->waiting()),
                      .first_index = members.first + parcel->started,
                      .outputs = {.first_member = members.first,
                                  .bitmap_stride = model->bitmap_stride(),
                                  .record_stride = model->record_fields}});
    bins_ += model->bins;
    is_fresh = is_fresh && parcel->started == 0;
  }
  const auto for_all_outputs = [&](auto visit) { for_each_output(parcels, tasks_, visit); };
  std::tie(outputs_, output_bytes_) = lay_out(device, for_all_outputs);
  if (!is_fresh) upload(device, outputs_, output_bytes_, for_all_outputs);

  const auto for_all_inputs = [&](auto visit) {
    for (std::size_t i = 0; i < parcels.size(); ++i)
      for_each_input(*parcels[i]->task.model, tasks_[i], visit);
  };
  std::size_t input_bytes = 0;
  std::tie(inputs_, input_bytes) = lay_out(device, for_all_inputs);
  upload(device, inputs_, input_bytes, for_all_inputs);
  task_list_ = device.copy_of<DeviceTask>(tasks_);
}

void DeviceTasks::describe(Launch& launch) const {
  launch.tickets = tickets_;
  launch.tasks = static_cast<const DeviceTask*>(task_list_.get());
  launch.task_count = static_cast<u32>(tasks_.size());
  launch.first_task = tasks_.front();
}

void DeviceTasks::share_bins(Launch& launch, u64 ticket) const {
  const auto beyond = std::ranges::upper_bound(tasks_, ticket, {}, &DeviceTask::first_ticket);
  launch.shared_from = std::prev(beyond)->outputs.bins;
  const auto before = static_cast<std::size_t>(launch.shared_from - tasks_.front().outputs.bins);
  // Smaller blocks share the memory of one of the usual size.
  launch.shared_bins = static_cast<u32>(std::min<std::size_t>(
      bins_ - before, device_.shared_bins() * launch.block_size() / kBlockSize));
}

void DeviceTasks::download(u64 started) const {
  std::vector<std::byte> staged(output_bytes_);
  device_.download(staged, outputs_.get());
  for_each_output(parcels_, tasks_, [&](const void* pointer, std::span<std::byte> bytes) {
    std::copy_n(staged.begin() + offset_in(outputs_, pointer), bytes.size(), bytes.begin());
  });
  for (std::size_t i = 0; i < tasks_.size() && tasks_[i].first_ticket < started; ++i)
    parcels_[i]->started += std::min(started - tasks_[i].first_ticket, parcels_[i]->waiting());
}

}  // namespace carom::gpu
