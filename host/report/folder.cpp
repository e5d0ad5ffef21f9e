#include "host/report/folder.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstring>

#include "carom/error.hpp"
#include "host/io/file.hpp"
#include "host/io/npy.hpp"
#include "host/report/csv.hpp"
#include "host/report/json.hpp"
#include "host/report/sweep.hpp"

namespace carom::report {
namespace {

template <class T>
void write_npy(Draft& file, const std::vector<std::size_t>& shape, const std::vector<T>& values) {
  constexpr std::string_view kWhole = std::is_signed_v<T> ? "<i4" : "<u8";
  const std::string_view integer = sizeof(T) == 1 ? "|b1" : kWhole;
  file.stream() << io::npy_header(std::is_floating_point_v<T> ? "<f8" : integer, shape);
  file.stream().write(reinterpret_cast<const char*>(values.data()),
                      static_cast<std::streamsize>(values.size() * sizeof(T)));
  file.publish();
}

}  // namespace

std::string folder_of_point(std::size_t index) { return fmt::format("points/{}/", index); }
std::string file_of(const Array& array) { return array.name + ".npy"; }
std::string file_of(const Array& array, const Axis& axis) {
  return array.name + "." + axis.name + ".npy";
}

Draft::Draft(std::filesystem::path path)
    : path_(std::move(path)),
      draft_path_(path_.string() + "." + std::to_string(getpid()) + ".part"),
      stream_(draft_path_, std::ios::binary) {}

Draft::~Draft() {
  std::error_code already_published;
  std::filesystem::remove(draft_path_, already_published);
}

void Draft::publish() {
  stream_.close();
  if (!stream_)
    throw std::runtime_error("cannot write " + path_.string() + ": " + std::strerror(errno));
  std::filesystem::rename(draft_path_, path_);
}

Folder::Folder(std::filesystem::path path, const Provenance& run)
    : path_(std::move(path)), lock_(path_) {
  const Location where{path_.string()};
  std::error_code error;
  holds_this_run_ = std::filesystem::exists(path_ / kSummary, error);
  if (holds_this_run_ &&
      inputs_of_summary(io::read_file(path_ / kSummary, kLargestFile)) != run.inputs) {
    throw InputError(where,
                     "this folder holds the results of another run; choose another, or delete it");
  }
  // Whether they are its own, a run finds out as it opens them.
  const bool has_checkpoints = !std::filesystem::is_empty(path_ / kCheckpoints, error) && !error;
  if (has_checkpoints && run.command != "run" && run.command != "portion")
    throw InputError(
        where, "this folder holds the checkpoints of another run; choose another, or delete it");

  if (access(path_.c_str(), W_OK) != 0)
    throw InputError(where, std::string("cannot write here: ") + std::strerror(errno));
}

std::unique_ptr<Draft> Folder::draft(const std::string& name) const {
  const std::filesystem::path file = path_ / name;
  if (!holds_this_run_ && std::filesystem::exists(file)) {
    std::filesystem::path aside = file;
    while (std::filesystem::exists(aside)) aside += "~";
    std::filesystem::rename(file, aside);
  }
  return std::make_unique<Draft>(file);
}

void Folder::save_arrays(const Result& result, const std::string& folder) const {
  if (!result.arrays.empty()) std::filesystem::create_directories(path_ / folder);
  for (const Array& array : result.arrays) {
    std::vector<std::size_t> shape;
    for (const Axis& axis : array.axes) {
      write_npy(*draft(folder + file_of(array, axis)), {axis.edges.size()}, axis.edges);
      shape.push_back(axis.edges.size() - 1);
    }
    std::visit(
        [&](const auto& values) { write_npy(*draft(folder + file_of(array)), shape, values); },
        array.values);
  }
}

void Folder::save(const Result& result) const {
  save_arrays(result, "");
  for (std::size_t i = 0; i < result.sweep.size(); ++i)
    save_arrays(result.sweep[i], folder_of_point(i));
  const std::vector<Sheet> of_sweep =
      result.sweep.empty() ? std::vector<Sheet>{} : sheets_of_sweep(result);
  for (const Sheet& sheet : result.sweep.empty() ? result.sheets : of_sweep) {
    const auto file = draft(sheet.name + ".csv");
    write_csv(file->stream(), sheet);
    file->publish();
  }
  const auto summary = draft(kSummary);
  summary->stream() << as_json(result);
  summary->publish();
}

}  // namespace carom::report
