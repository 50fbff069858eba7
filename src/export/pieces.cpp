#include "export/pieces.h"

#include <libdeflate.h>

#include <memory>
#include <new>

#include "base/parallel.h"

namespace hotline::exports {
namespace {

class Compressor {
 public:
  Compressor() {
    if (!state_) throw std::bad_alloc();
  }

  void put(TextBuffer& out, std::string_view bytes) {
    const size_t bound = libdeflate_gzip_compress_bound(state_.get(), bytes.size());
    if (packed_.size() < bound) packed_.resize(bound);
    const size_t size =
        libdeflate_gzip_compress(state_.get(), bytes.data(), bytes.size(), packed_.data(), bound);
    out.put({packed_.data(), size});
  }

 private:
  static constexpr int kFastestLevel = 1;

  std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> state_{
      libdeflate_alloc_compressor(kFastestLevel), libdeflate_free_compressor};
  Column<char> packed_;
};

}  // namespace

void write_gzip_rows(Output& out, size_t count, size_t grain, RenderRows render) {
  PerWorker<std::pair<TextBuffer, Compressor>> workers;
  write_rows(out, count, grain, [&](size_t begin, size_t end, TextBuffer& packed) {
    auto& [plain, compressor] = workers.local();
    plain.clear();
    render(begin, end, plain);
    if (plain.size() > 0) compressor.put(packed, plain.view());
  });
}

void put_gzip(TextBuffer& out, std::string_view bytes) { Compressor().put(out, bytes); }

NumberTexts::NumberTexts(size_t count) : texts_(count) {
  for (uint32_t number = 0; number < count; ++number) {
    Text& text = texts_[number];
    char* const end = std::to_chars(text.bytes, std::end(text.bytes) - 1, number).ptr;
    *end = ',';
    text.size = end + 1 - text.bytes;
  }
}

void NumberTexts::put_list(TextBuffer& out, std::span<const uint32_t> numbers) const {
  constexpr size_t kBatch = 64;
  char batch[kBatch * sizeof(Text)];
  for (size_t first = 0; first < numbers.size(); first += kBatch) {
    char* end = batch;
    for (const uint32_t number : numbers.subspan(first, std::min(kBatch, numbers.size() - first))) {
      std::memcpy(end, &texts_[number], sizeof(Text));
      end += texts_[number].size;
    }
    out.put({batch, end});
  }
  if (!numbers.empty()) out.truncate(out.size() - 1);
}

}  // namespace hotline::exports
