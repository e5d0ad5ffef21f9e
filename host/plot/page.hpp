#pragma once

#include "carom/options.hpp"
#include "carom/scene.hpp"
#include "host/report/folder.hpp"

namespace carom::drawing {

/// Saves a result, and then its pictures and a report.html that needs no other file.
void save_with_report(const report::Folder& folder, const Result& result, const Scene& scene,
                      const Options& options);

}  // namespace carom::drawing
