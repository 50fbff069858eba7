// Writing the page, for `html` and `run`.
#pragma once

#include <string>
#include <vector>

#include "analysis/annotation/source_files.h"
#include "analysis/gpu_idle/gpu_idle.h"
#include "base/progress.h"
#include "cli/options.h"
#include "ingest/load_options.h"

namespace hotline::symbols {
class Binaries;
}

namespace hotline::cli {

struct PageOptions {
  std::string path = "hotline.html";
  std::string title;
  double idle_below = analysis::IdleOptions().idle_below;
  bool embeds_source = true;
  bool inlines = true;
  analysis::SourceSearch source_search;
};

// The flags that shape the page. The actions store into `options`.
OptionTable page_option_table(PageOptions& options);

ingest::LoadOptions page_load_options(const PageOptions& options);

// Lines for the user.
struct WrittenPage {
  std::vector<std::string> verdict;
  std::string announcement;  // Where it is, and whether it embeds source.
};

WrittenPage write_page(const Profile& profile, symbols::Binaries& binaries,
                       const analysis::Timeline& timeline, const PageOptions& options,
                       Progress& progress);

}  // namespace hotline::cli
