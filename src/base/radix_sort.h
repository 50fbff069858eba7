// Sorts by a number several times faster than comparing does. Each step spreads the items over
// buckets between their least and greatest number, so clustered numbers, such as addresses and
// times, take few steps. The result is the same on any number of threads.
#pragma once

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>

#include "base/pages.h"
#include "base/parallel.h"

namespace hotline {

template <typename T, typename NumberOf, typename Less>
class RadixSorter {
 public:
  RadixSorter(NumberOf number_of, Less less) : number_of_(number_of), less_(less) {}

  void sort(std::span<T> items, T* scratch) const {
    const auto [least, greatest] = items.size() > kFew ? range_of(items) : Range();
    if (least == greatest) {
      std::sort(items.begin(), items.end(), less_);
      return;
    }
    const int bucket_bits = std::min<int>(kMostBucketBits, std::bit_width(items.size()) - 1);
    int shift = 0;
    while ((greatest - least) >> shift >> bucket_bits != 0) ++shift;
    const auto bucket_of = [&, base = least](const T& item) {
      return static_cast<size_t>((number_of_(item) - base) >> shift);
    };

    const std::vector<uint32_t> ends = spread(items, scratch, size_t{1} << bucket_bits, bucket_of);
    const auto sort_buckets = [&](size_t first, size_t last) {
      for (size_t bucket = first; bucket < last; ++bucket) {
        const size_t begin = bucket == 0 ? 0 : ends[bucket - 1];
        const std::span<T> part = items.subspan(begin, ends[bucket] - begin);
        std::copy_n(scratch + begin, part.size(), part.begin());
        if (part.size() > 1) sort(part, scratch + begin);
      }
    };
    items.size() < kMany ? sort_buckets(0, ends.size())
                         : parallel_ranges(ends.size(), 8, sort_buckets);
  }

 private:
  using Number = std::invoke_result_t<NumberOf, const T&>;
  using Range = std::pair<Number, Number>;

  static constexpr size_t kFew = 16;
  static constexpr size_t kMany = 16384;
  static constexpr int kMostBucketBits = 10;
  static constexpr size_t kBlock = 65536;  // Items that one thread takes at a time.

  Range range_of(std::span<T> items) const {
    const auto join = [](Range a, Range b) {
      return Range(std::min(a.first, b.first), std::max(a.second, b.second));
    };
    const Range first(number_of_(items[0]), number_of_(items[0]));
    std::vector<Range> ranges((items.size() + kBlock - 1) / kBlock);
    parallel_ranges(items.size(), kBlock, [&](size_t begin, size_t end) {
      Range range = first;
      for (size_t i = begin; i < end; ++i)
        range = join(range, {number_of_(items[i]), number_of_(items[i])});
      ranges[begin / kBlock] = range;
    });
    return std::accumulate(ranges.begin(), ranges.end(), first, join);
  }

  // Copies the items to `scratch` bucket by bucket, and returns where each bucket ends.
  template <typename BucketOf>
  static std::vector<uint32_t> spread(std::span<T> items, T* scratch, size_t buckets,
                                      BucketOf bucket_of) {
    std::vector<uint32_t> places((items.size() + kBlock - 1) / kBlock *
                                 buckets);  // Block by block.
    const auto for_each_item = [&](auto visit) {
      parallel_ranges(items.size(), kBlock, [&](size_t begin, size_t end) {
        uint32_t* const row = &places[begin / kBlock * buckets];
        for (size_t i = begin; i < end; ++i) visit(items[i], row[bucket_of(items[i])]);
      });
    };
    for_each_item([](const T& /*item*/, uint32_t& count) { ++count; });
    uint32_t next = 0;
    for (size_t bucket = 0; bucket < buckets; ++bucket) {
      for (size_t at = bucket; at < places.size(); at += buckets)
        next += std::exchange(places[at], next);
    }
    for_each_item([&](const T& item, uint32_t& place) { scratch[place++] = item; });
    places.erase(places.begin(), places.end() - static_cast<ptrdiff_t>(buckets));
    return places;
  }

  NumberOf number_of_;
  Less less_;
};

// Sorts fewer than 2^32 items by `less`, which must agree with their unsigned numbers where those
// differ, and must tell apart any two items whose order matters.
template <typename T, typename NumberOf, typename Less>
void radix_sort(std::span<T> items, NumberOf number_of, Less less) {
  Column<T> scratch(items.size());
  RadixSorter<T, NumberOf, Less>(number_of, less).sort(items, scratch.data());
}

}  // namespace hotline
