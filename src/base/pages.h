// Memory straight from the kernel, for data that runs to hundreds of megabytes. It starts as
// zeros, costs nothing until it is touched, grows without copying, and uses huge pages: a page
// fault for each 4 KB would otherwise be the largest cost of loading a recording. Once all Pages
// together near the limit of memory, large ones move to temporary files that the kernel pages in.
#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

namespace hotline {

// Does nothing for a block that is smaller than one.
void prefer_huge_pages(void* block, size_t size);

class Pages {
 public:
  Pages() = default;
  Pages(Pages&& other) noexcept { *this = std::move(other); }
  Pages& operator=(Pages&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(capacity_, other.capacity_);
    std::swap(temporary_file_, other.temporary_file_);
    return *this;
  }
  ~Pages();

  // A read-only view of a file, from an offset that begins a page.
  static Pages of_file(int fd, size_t offset, size_t size, std::string_view name);
  // The capacity of all that exist, but for those in temporary files.
  static size_t total_in_memory();

  // Makes room for `size` bytes. The contents stay, but may move to another address.
  void reserve(size_t size) {
    if (size > capacity_) grow(size);
  }

  std::byte* data() const { return data_; }
  size_t capacity() const { return capacity_; }

 private:
  void grow(size_t size);
  void move_to_temporary_file();

  std::byte* data_ = nullptr;
  size_t capacity_ = 0;
  int temporary_file_ = -1;
};

// A vector of plain values on Pages. Rows that were never written are zero, and making them costs
// nothing, so threads can share out the filling of a column.
template <typename T>
  requires std::is_trivially_copyable_v<T>
class Column {
 public:
  Column() = default;
  explicit Column(size_t size) { resize(size); }
  Column(Column&& other) noexcept { *this = std::move(other); }
  Column& operator=(Column&& other) noexcept {
    pages_ = std::move(other.pages_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~Column() = default;

  void resize(size_t size) {
    pages_.reserve(size * sizeof(T));
    size_ = size;
  }
  void push_back(T value) {
    resize(size_ + 1);
    data()[size_ - 1] = value;
  }
  void append(std::span<const T> values) {
    if (values.empty()) return;
    resize(size_ + values.size());
    std::memcpy(end() - values.size(), values.data(), values.size_bytes());
  }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return reinterpret_cast<T*>(pages_.data()); }
  const T* data() const { return reinterpret_cast<const T*>(pages_.data()); }
  T* begin() { return data(); }
  T* end() { return data() + size_; }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size_; }
  T& operator[](size_t row) { return data()[checked(row)]; }
  const T& operator[](size_t row) const { return data()[checked(row)]; }

 private:
  size_t checked(size_t row) const {
#ifdef HOTLINE_SANITIZE  // ASan cannot see into Pages.
    if (row >= size_) __builtin_trap();
#endif
    return row;
  }

  Pages pages_;
  size_t size_ = 0;
};

}  // namespace hotline
