#include "gpu/activity.h"

#include "base/error.h"
#include "gpu/file_kind.h"
#include "gpu/logs/log.h"
#include "gpu/oa/activity.h"

namespace hotline::gpu {

Activity read_activity(const std::string& path, const ReadOptions& options) {
  const InputFile file(path);
  const FileKind kind = kind_of(file);
  if (kind == FileKind::PerfRecording) {
    fail("{} is a CPU recording, not an OA recording or a GPU log", file.name());
  }
  return kind == FileKind::Log ? logs::read_log(file, options)
                               : oa::read_activity(file, options.metrics_folder);
}

}  // namespace hotline::gpu
