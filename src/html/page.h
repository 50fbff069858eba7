// One offline page. Its front end, in web/, only filters and draws what is written here.
#pragma once

#include <string>
#include <vector>

#include "analysis/gpu_idle/gpu_idle.h"
#include "analysis/stacks/frames.h"
#include "analysis/timeline/listings.h"
#include "analysis/timeline/tracks.h"
#include "base/progress.h"
#include "base/text_buffer.h"

namespace hotline::html {

struct PageWords {
  std::string title;  // If empty, the recorded command.
  std::vector<std::string> verdict;
  std::vector<std::string> alignments;
  std::vector<std::vector<std::string>> idle_notes;  // For each GPU.
};

struct PageContent {
  const Profile& profile;
  const analysis::Timeline& timeline;
  const analysis::Tracks& tracks;
  const analysis::IdleExplanation& idle;
  const analysis::Listings& listings;
  PageWords words;
  analysis::StackView view;
};

void write_page(const PageContent& content, TextBuffer& out, Progress& progress);

}  // namespace hotline::html
