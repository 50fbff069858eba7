#include "gpu/file_kind.h"

#include "base/error.h"
#include "gpu/oa/file_format.h"

namespace hotline::gpu {

FileKind kind_of(const InputFile& file) {
  if (file.size() == 0) fail("{} is empty", file.name());
  const FileBytes start = file.view(0, 8);
  if (start.text().starts_with("PERF")) return FileKind::PerfRecording;
  return oa::driver_of(start.bytes()) ? FileKind::OaRecording : FileKind::Log;
}

}  // namespace hotline::gpu
