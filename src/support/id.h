// Typed indices into arrays.
#pragma once

#include <compare>
#include <cstdint>

namespace wavecc {

// A default id names nothing, and is false.
template <typename Tag>
class Id {
 public:
  constexpr Id() = default;
  constexpr explicit Id(uint32_t index) : index_(index) {}

  constexpr uint32_t index() const { return index_; }
  constexpr explicit operator bool() const { return index_ != kNone; }
  constexpr Id operator+(uint32_t distance) const { return Id(index_ + distance); }
  constexpr Id operator-(uint32_t distance) const { return Id(index_ - distance); }
  constexpr auto operator<=>(const Id&) const = default;

 private:
  static constexpr uint32_t kNone = UINT32_MAX;
  uint32_t index_ = kNone;
};

// The ids from `first` up to, but not including, `last`.
template <typename IdType>
class IdRange {
 public:
  struct Iterator {
    IdType id;
    constexpr IdType operator*() const { return id; }
    constexpr void operator++() { id = id + 1; }
    constexpr bool operator==(const Iterator&) const = default;
  };

  constexpr IdRange(IdType first, IdType last) : first_(first), last_(last) {}
  constexpr Iterator begin() const { return {first_}; }
  constexpr Iterator end() const { return {last_}; }
  constexpr uint32_t size() const { return last_.index() - first_.index(); }
  constexpr bool empty() const { return first_ == last_; }

 private:
  IdType first_, last_;
};

}  // namespace wavecc
