#include "html/parts.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <libdeflate.h>

#include <memory>
#include <new>

#include "html/assets.h"

namespace hotline::html {
namespace {

// Higher levels take longer to save little on these numbers.
constexpr int kCompressionLevel = 1;

constexpr std::string_view kHead = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 -1 17 17'%3E%3Cpath fill='%23f07316' d='M0 11h17v4H0zM2 5.5h12v4H2zM4 0h6v4H4z'/%3E%3C/svg%3E">
)";

}  // namespace

Part pack(std::string name, std::string_view bytes) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(kCompressionLevel), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  std::string deflated(libdeflate_zlib_compress_bound(compressor.get(), bytes.size()), '\0');
  deflated.resize(libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(),
                                           deflated.data(), deflated.size()));
  return {std::move(name), absl::Base64Escape(deflated)};
}

void write_document(std::string_view title, std::span<const Part> parts, TextBuffer& out) {
  out.put(kHead);
  out.format(
      "<title>{} · hotline</title>\n",
      absl::StrReplaceAll(std::string(title), {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}}));
  out.format("<style>{}</style>\n<body>\n", page_style());
  out.put("<noscript>This profile needs JavaScript. It uses no network.</noscript>\n");
  for (const Part& part : parts) {
    out.format(R"(<script type="application/octet-stream" id="part-{}">)", part.name);
    out.put(part.encoded);
    out.put("</script>\n");
  }
  out.format("<script>{}</script>\n</html>\n", page_script());
}

}  // namespace hotline::html
