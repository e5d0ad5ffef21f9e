#include "kernels/gpu/flow_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace carom::gpu {
namespace {

/// Beyond so many multiplications, unrolling takes long and spills nearly all.
constexpr u32 kMostUnrolled = 12'000;

constexpr std::string_view kWrittenOut = R"(struct Program {{
  CAROM_FN Program(const series::Listing&, const u32*) {{}}
  CAROM_FN series::Outline outline() const {{ return {{{}}}; }}
  template <class Visit>
  CAROM_FN void orders(Visit visit) const {{ visit({}); }}
{}{}{}}};
)";

template <class Record>
auto words_of(const Record& record) {
  return std::bit_cast<std::array<u32, sizeof(Record) / sizeof(u32)>>(record);
}

template <class Record>
std::string visits(const char* member, const char* type, const series::List& list,
                   const Model& model) {
  std::string text =
      fmt::format("  template <class Visit>\n  CAROM_FN void {}(Visit visit) const {{\n", member);
  list.for_each<Record>(model.lists.data(), [&](const Record& record, u32 i) {
    text += fmt::format("    visit(series::{}{{{}U}}, {});\n", type,
                        fmt::join(words_of(record), "U, "), i);
  });
  return text + "  }\n";
}

std::string written_out(const Model& model) {
  const series::Listing& listing = model.dynamics.value().listing;
  std::vector<int> orders(listing.order);
  std::ranges::iota(orders, 1);
  return fmt::format(kWrittenOut, fmt::join(words_of<series::Outline>(listing), ", "),
                     fmt::join(orders, "); visit("),
                     visits<series::Step>("steps", "Step", listing.steps, model),
                     visits<series::Tail>("convolutions", "Tail", listing.convolutions, model),
                     visits<series::Term>("terms", "Term", listing.terms, model));
}

}  // namespace

std::string flow_source(std::span<const Task> tasks) {
  const auto most = [&](auto size_of) {
    u32 largest = 1;
    for (const Task& task : tasks)
      largest = std::max(largest, size_of(task.model->dynamics.value()));
    return largest;
  };
  const u32 work = most([](const flow::Dynamics& dynamics) {
    const series::Listing& own = dynamics.listing;
    return own.steps.count + own.order * (own.terms.count + own.order * own.tails / 2);
  });
  const std::string first = written_out(*tasks.front().model);
  const bool unrolls = work <= kMostUnrolled && std::ranges::all_of(tasks, [&](const Task& task) {
                         return written_out(*task.model) == first;
                       });
  const std::array areas{
      most([](const flow::Dynamics& d) { return d.probe_values; }),
      most([](const flow::Dynamics& d) { return d.listing.audited; }),
      most([](const flow::Dynamics& d) { return d.listing.steps.count; }),
      most([](const flow::Dynamics& d) { return d.listing.tails; }),
      most([](const flow::Dynamics& d) { return d.listing.series * series::kTerms; })};
  return fmt::format("{}using Code = flow::Compiled<{}, {}>;", unrolls ? first : "",
                     unrolls ? "Program" : "series::Listed", fmt::join(areas, ", "));
}

}  // namespace carom::gpu
