#include "host/engine/agenda.hpp"

#include <algorithm>
#include <cmath>

namespace carom::engine {

Agenda::Agenda(std::span<const Task> tasks) : rows(tasks.size()) {
  for (std::size_t i = 0; i < tasks.size(); ++i) rows[i].push_back({tasks[i]});
}

bool Agenda::is_finished() const {
  return std::ranges::all_of(
      rows, [](const auto& row) { return std::ranges::all_of(row, &Parcel::is_finished); });
}

Counts Agenda::counts() const {
  u64 bins[Counts::kBins]{};
  for (const auto& row : rows) {
    for (const Parcel& parcel : row) {
      if (!parcel.tally.bins.empty())
        std::ranges::transform(bins, parcel.tally.bins, bins, std::plus{});
    }
  }
  return Counts::in(bins);
}

std::vector<std::vector<Parcel*>> Agenda::deal(std::size_t shares) {
  double left = 0;
  for (const auto& row : rows)
    for (const Parcel& parcel : row) left += static_cast<double>(parcel.unfinished());
  const auto fair = static_cast<u64>(std::ceil(left / static_cast<double>(shares)));

  std::vector<std::vector<Parcel*>> dealt(shares);
  std::size_t turn = 0;
  for (std::vector<Parcel>& row : rows) {
    std::vector<std::size_t> taken;
    for (std::size_t i = 0; i < row.size() && taken.size() < shares; ++i) {
      if (row[i].is_finished()) continue;
      const u64 most = row[i].task.model->most_members();
      // A little too much is not worth a splinter.
      if (row[i].unfinished() > std::min(fair + fair / 4, most)) {
        Parcel rest = row[i].split(std::min(fair, most));
        row.insert(row.begin() + static_cast<std::ptrdiff_t>(i) + 1, std::move(rest));
      }
      taken.push_back(i);
    }
    for (const std::size_t i : taken) dealt[turn++ % shares].push_back(&row[i]);
  }
  return dealt;
}

void Agenda::tidy() {
  for (std::vector<Parcel>& row : rows) {
    std::size_t last = 0;
    for (std::size_t i = 1; i < row.size(); ++i) {
      Parcel& before = row[last];
      if (before.is_finished() && row[i].is_finished()) {
        before.tally.append(*before.task.model, row[i].tally);
        before.started = before.task.members.count += row[i].task.members.count;
      } else if (++last != i) {
        row[last] = std::move(row[i]);
      }
    }
    row.resize(last + 1);
  }
}

std::vector<Tally> Agenda::tallies() && {
  std::vector<Tally> all;
  all.reserve(rows.size());
  for (std::vector<Parcel>& row : rows)
    all.emplace_back(std::move(row.front().tally)).carry(*row.front().task.model);
  return all;
}

}  // namespace carom::engine
