#include "host/plot/page.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/engine/backends.hpp"
#include "host/engine/parallel.hpp"
#include "host/engine/starts.hpp"
#include "host/plot/canvas.hpp"
#include "host/plot/markup.hpp"
#include "host/plot/subjects.hpp"
#include "host/report/text.hpp"

namespace carom::drawing {
namespace {

/// `carom plot` draws any others.
constexpr std::size_t kMostPictures = 24;
constexpr std::size_t kRowsOfATable = 20;
constexpr std::uint64_t kMostTraced = 1000;
constexpr std::size_t kLongestScene = 20'000;

constexpr std::string_view kPage = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
body {{ font: 16px/1.5 system-ui, sans-serif; color: #1a1a1f; background: #fff; max-width: 72rem; margin: 2rem auto; padding: 0 1rem }}
h1 {{ font-size: 1.6rem; overflow-wrap: anywhere }}
h2 {{ font-size: 1.15rem; margin-top: 2rem }}
table {{ border-collapse: collapse }}
th, td {{ text-align: left; padding: .25rem 1.5rem .25rem 0; border-bottom: 1px solid #ddd }}
td:nth-child(2) {{ white-space: nowrap }}
pre {{ background: #f5f5f7; padding: 1rem; overflow-x: auto; font-size: .85rem }}
img {{ max-width: 100%; margin: .5rem; vertical-align: top }}
.warning {{ border-left: 4px solid #d55e00; padding-left: .75rem }}
</style>
<h1>{title}</h1>
{warnings}{results}{pictures}<h2>The run</h2>
<pre>{run}</pre>
<h2>The scene</h2>
<pre>{scene}</pre>
<p>carom {version}. All numbers are in summary.json.</p>
</html>
)";

/// The member of a trace, or else a few that start as the run's do, if those are drawn or just one.
std::optional<Picture> picture_of_scene(const Result& result, const Scene& scene,
                                        const Options& options) try {
  Options few{.seed = options.seed, .threads = options.threads};
  if (options.starts &&
      (engine::is_drawn(*options.starts) || std::holds_alternative<SingleStart>(*options.starts)))
    few.starts = options.starts;
  if (const Provenance& run = result.provenance; run.command == "trace") {
    few = options;
    few.member = options.member.value_or(0);
    few.observe.reset();
    few.section.reset();
    few.region.reset();
    few.every.reset();
    few.time = run.time;
    few.steps = run.steps;
    if (!run.is_tree)
      few.collisions = run.balls != 0 ? run.collisions
                                      : std::min(run.collisions.value_or(kMostTraced), kMostTraced);
  }
  return plot(as_in(result, scene), few);
} catch (const std::runtime_error&) {
  // Some scenes run only with the options that they were given, and a tree may blow up.
  return std::nullopt;
}

std::string table_of(const std::vector<Estimate>& estimates) {
  if (estimates.empty()) return "";
  std::string table = "<table>\n<tr><th>Result<th>Value ± standard error<th>Unit<th>\n";
  for (const Estimate& estimate : estimates) {
    table += fmt::format("<tr><td>{}<td>{}<td>{}<td>{}\n", escaped(estimate.name),
                         report::as_text(estimate), escaped(estimate.unit), escaped(estimate.note));
  }
  return table + "</table>\n";
}

void publish(const report::Folder& folder, const std::string& name, const std::string& bytes) {
  const auto file = folder.draft(name);
  file->stream() << bytes;
  file->publish();
}

}  // namespace

void save_with_report(const report::Folder& folder, const Result& result, const Scene& scene,
                      const Options& options) {
  folder.save(result);
  std::vector<Picture> pictures = pictures_of(result);
  pictures.resize(std::min(pictures.size(), kMostPictures));
  if (auto table = picture_of_scene(result, scene, options)) pictures.push_back(std::move(*table));
  std::vector<std::string> images(pictures.size());
  engine::in_parallel(pictures.size(), engine::threads_of(options), [&](std::size_t i) {
    const std::string png = as_png(as_bitmap(pictures[i], pixels_of(pictures[i])));
    publish(folder, pictures[i].name + ".png", png);
    images[i] =
        fmt::format("<img alt=\"{}\" width=\"{:.0f}\" src=\"{}\">\n", escaped(pictures[i].title),
                    1.1 * size_of(pictures[i]).x, data_url(png));
  });

  const Provenance& run = result.provenance;
  std::string warnings;
  for (const std::string& warning : result.warnings)
    warnings += fmt::format("<p class=\"warning\">{}</p>\n", escaped(warning));
  publish(
      folder, "report.html",
      fmt::format(fmt::runtime(kPage),
                  fmt::arg("title", escaped(fmt::format("carom {} {}", run.command, run.scene))),
                  fmt::arg("warnings", warnings), fmt::arg("results", table_of(result.estimates)),
                  fmt::arg("pictures", fmt::format("<p>{}</p>\n", fmt::join(images, ""))),
                  fmt::arg("run", escaped(report::as_text(result, kRowsOfATable))),
                  fmt::arg("scene", escaped(run.scene_text.substr(0, kLongestScene)) +
                                        (run.scene_text.size() > kLongestScene ? "…" : "")),
                  fmt::arg("version", run.version)));
}

}  // namespace carom::drawing
