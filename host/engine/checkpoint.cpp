#include "host/engine/checkpoint.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>

#include "host/io/archive.hpp"

namespace carom::engine {
namespace {

constexpr std::string_view kSignature = "carom checkpoint";
constexpr u64 kCheckpointFormat = 1;

void require(bool holds, const char* otherwise) {
  if (!holds) throw std::out_of_range(otherwise);
}

void check_paused(const Parcel& parcel) {
  require(parcel.paused.size() % parcel.paused_bytes() == 0, "its members have another size");
  const auto first = static_cast<double>(parcel.task.members.first);
  std::vector<double> indices(parcel.paused_count());
  for (std::size_t i = 0; i < indices.size(); ++i) {
    const double index = indices[i] = parcel.paused_index(i);
    require(index >= first && index < first + static_cast<double>(parcel.started) &&
                index == floor(index),
            "a member is out of place");
  }
  std::ranges::sort(indices);
  require(std::ranges::adjacent_find(indices) == indices.end(), "a member is there twice");
}

void check_tally(const Parcel& parcel) {
  const auto& [bins, marks, ranks, records] = parcel.tally;
  const auto& [model, members] = parcel.task;
  if (parcel.started == 0 && bins.size() + marks.size() + ranks.size() + records.size() == 0)
    return;
  const u64 bitmaps = model->bitmap_per_member ? members.count : 1;
  const bool is_condensed = parcel.is_finished() && model->bitmap_per_member && marks.empty();
  require(bins.size() == model->bins && ranks.size() == kRanks &&
              records.size() == model->record_fields * members.count &&
              (is_condensed || marks.size() == model->bitmap_words * bitmaps) &&
              (parcel.is_finished() || members.count <= model->most_members()),
          "its sums have another size");
}

void read_row(io::Reader& reader, std::vector<Parcel>& row) {
  const auto [model, whole] = row.front().task;
  row.clear();
  for (u64 before = 0; before != whole.count;) {
    Parcel& parcel = row.emplace_back(Parcel{{model}});
    transfer(reader, parcel);
    const auto [first, count] = parcel.task.members;
    require(first == whole.first + before && count != 0 && count <= whole.count - before &&
                parcel.started <= count,
            "its members are not those of the run");
    check_paused(parcel);
    check_tally(parcel);
    before += count;
  }
}

void read_facts(io::Reader& reader, const std::vector<Fact>& facts, const Location& where) {
  for (const auto& [name, value] : facts) {
    require(reader.next<std::string>() == name, "it describes its run in other terms");
    if (const auto stored = reader.next<std::string>(); stored != value) {
      throw InputError(where, fmt::format("this checkpoint is of another run, as it has {} {}, and "
                                          "not {}; choose another folder, or delete it",
                                          name, stored, value));
    }
  }
}

}  // namespace

u64 checksum_of(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

std::string pack_checkpoint(const CheckpointHeader& header, const Agenda& agenda) {
  io::Writer writer{std::string(kSignature)};
  writer(kCheckpointFormat);
  for (const auto& [name, value] : header.facts) writer(name, value);
  writer(header.batch, header.seconds, header.ends_the_run);
  for (const std::vector<Parcel>& row : agenda.rows)
    for (const Parcel& parcel : row) transfer(writer, parcel);
  writer(checksum_of(writer.bytes));
  return std::move(writer.bytes);
}

CheckpointHeader unpack_checkpoint(std::string_view bytes, const std::vector<Fact>& facts,
                                   const Location& where, Agenda* agenda) try {
  require(bytes.size() >= kSignature.size() + 2 * sizeof(u64), "it ends too early");
  require(bytes.starts_with(kSignature), "it does not begin as one");
  const std::string_view body = bytes.substr(0, bytes.size() - sizeof(u64));
  require(io::Reader(bytes.substr(body.size())).next<u64>() == checksum_of(body),
          "its checksum is wrong");

  io::Reader reader(body.substr(kSignature.size()));
  if (const auto format = reader.next<u64>(); format != kCheckpointFormat)
    throw InputError(
        where, fmt::format("this checkpoint has format {}, of a later version of carom", format));
  read_facts(reader, facts, where);
  CheckpointHeader header{facts};
  reader(header.batch, header.seconds, header.ends_the_run);
  if (agenda == nullptr) return header;
  for (std::vector<Parcel>& row : agenda->rows) read_row(reader, row);
  require(reader.is_at_end(), "it has more points than the run");
  agenda->tidy();
  return header;
} catch (const std::out_of_range& error) {
  throw InputError(where, fmt::format("this checkpoint is damaged, as {}; restore it from a copy, "
                                      "or delete it to do its work again",
                                      error.what()));
}

}  // namespace carom::engine
