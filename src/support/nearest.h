// What a misspelt name was probably meant to be.
#pragma once

#include <string>
#include <string_view>

namespace wavecc {

class NearestName {
 public:
  explicit NearestName(std::string_view given) : given_(given) {}

  void consider(std::string_view name);
  // Each name of a list such as "navi21, sienna_cichlid".
  NearestName& considerList(std::string_view names);

  // " (did you mean 'navi21'?)", or nothing if no name is near.
  std::string hint() const;

 private:
  std::string given_;
  std::string nearest_;
  std::pair<size_t, size_t> cost_ = {std::string::npos, 0};  // Edits, and then the letters after the common start.
};

}  // namespace wavecc
