// The answer to a clGet...Info query, and the lists of properties that some answers repeat.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "drivers/opencl/api/object.h"

namespace wavecc::opencl {

// The type of the value decides the size of the answer, so it must be the one that OpenCL names.
class Info {
 public:
  template <typename T>
    requires std::is_trivially_copyable_v<T>
  Info(const T& value) : Info(std::as_bytes(std::span<const T>(&value, 1))) {}
  template <typename T>
  Info(const std::vector<T>& list) : Info(std::as_bytes(std::span(list))) {}
  Info(const std::string& text) : Info(std::as_bytes(std::span(text.c_str(), text.size() + 1))) {}
  Info(bool value) : Info(cl_bool{value}) {}

  static Info empty() { return std::vector<char>(); }

  void copyTo(size_t room, void* value, size_t* size) const;

 private:
  explicit Info(std::span<const std::byte> bytes);

  std::vector<std::byte> bytes_;
};

inline cl_int deliver(const Info& info, size_t room, void* value, size_t* size) {
  info.copyTo(room, value, size);
  return CL_SUCCESS;
}

// A copy of the application's pairs of a name and a value, which end in a zero.
template <typename Word>
class Properties {
 public:
  Properties() = default;

  // Fails with `otherwise` for a name that is not known, or comes twice.
  Properties(const Word* list, std::initializer_list<Word> known, cl_int otherwise) {
    if (!list) return;
    for (; *list; list += 2) {
      require(std::ranges::count(known, *list) && !find(*list), otherwise);
      words_.insert(words_.end(), list, list + 2);
    }
    words_.push_back(0);
  }

  Word valueOf(Word name, Word otherwise) const { return find(name) ? *find(name) : otherwise; }
  Info info() const { return words_; }

 private:
  const Word* find(Word name) const {
    for (size_t i = 0; i + 1 < words_.size(); i += 2)
      if (words_[i] == name) return &words_[i + 1];
    return nullptr;
  }

  std::vector<Word> words_;
};

// The items of a list that the application passes as a count and a pointer, of which both or neither must be zero.
template <typename T>
std::span<T> listOf(cl_uint count, T* items, cl_int otherwise = CL_INVALID_VALUE) {
  require((count == 0) == (items == nullptr), otherwise);
  return {items, count};
}

// For a command that gives as many items as there is room for, and their whole count.
template <typename T>
void giveList(const std::vector<T>& items, cl_uint room, T* list, cl_uint* count) {
  require(!list || room > 0);
  if (list) std::copy_n(items.begin(), std::min<size_t>(room, items.size()), list);
  if (count) *count = items.size();
}

}  // namespace wavecc::opencl
