#include "gpu/logs/log.h"

#include <absl/strings/str_replace.h>
#include <iconv.h>

#include "base/error.h"
#include "base/utf8.h"
#include "gpu/logs/cells.h"
#include "gpu/logs/intel_json.h"
#include "gpu/logs/table_log.h"
#include "gpu/logs/top_log.h"

namespace hotline::gpu::logs {
namespace {

constexpr uint64_t kMaxLogSize = uint64_t{4} << 30;

// PowerShell's ">" writes UTF-16. A character that was cut off ends the text.
std::string from_utf16(std::string_view wide) {
  const iconv_t converter = ::iconv_open("UTF-8", "UTF-16");
  if (converter == reinterpret_cast<iconv_t>(-1)) fail_errno("cannot convert", "UTF-16");
  std::string text(wide.size() * 3 / 2, '\0');
  char* from = const_cast<char*>(std::to_address(wide.begin()));
  char* to = text.data();
  size_t left = wide.size();
  size_t room = text.size();
  ::iconv(converter, &from, &left, &to, &room);
  ::iconv_close(converter);
  text.resize(text.size() - room);
  return text;
}

// Spreadsheets group digits with no-break spaces, web pages put them anywhere, and East Asian
// keyboards type numbers at full width.
std::string with_plain_numbers(std::string_view text) {
  return absl::StrReplaceAll({text.begin(), text.size()}, {{"\u00a0", " "},
                                                           {"\u202f", " "},
                                                           {"\u3000", " "},
                                                           {"０", "0"},
                                                           {"１", "1"},
                                                           {"２", "2"},
                                                           {"３", "3"},
                                                           {"４", "4"},
                                                           {"５", "5"},
                                                           {"６", "6"},
                                                           {"７", "7"},
                                                           {"８", "8"},
                                                           {"９", "9"},
                                                           {"．", "."},
                                                           {"％", "%"},
                                                           {"－", "-"},
                                                           {"\u2212", "-"}});
}

}  // namespace

Activity read_log(const InputFile& file, const ReadOptions& options) {
  if (file.size() > kMaxLogSize) fail("{} is above the limit of 4 GiB for a log", file.name());
  const FileBytes bytes = file.whole();
  std::string_view text = bytes.text();
  std::string converted;
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    text = converted = from_utf16(text);
  }
  text = without_byte_order_mark(text);
  if (!is_ascii(text)) text = converted = with_plain_numbers(text);

  std::optional<Activity> activity = read_top_log(text);
  if (!activity) activity = read_intel_json(text);
  if (!activity) activity = read_table_log(text, options);
  file.fail_if_shrunk();
  if (!activity) {
    fail("{} is neither an OA recording nor a log of intel_gpu_top or nvidia-smi", file.name());
  }
  if (activity->series.empty()) {
    fail("{} holds no whole sample with a value ({})", file.name(), activity->source);
  }
  return std::move(*activity);
}

}  // namespace hotline::gpu::logs
