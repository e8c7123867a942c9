#include "support/nearest.h"

#include <algorithm>
#include <array>

#include "support/text.h"
#include "support/trim.h"

namespace wavecc {
namespace {

constexpr size_t kLongestName = 128;
constexpr size_t kShortestStart = 3;

std::string plain(std::string_view name) {
  std::string letters(name.substr(std::min(name.find_first_not_of('-'), name.size())));
  for (char& c : letters) c = c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c;
  return letters;
}

// An edit adds, drops or changes a letter, or swaps two neighbours.
size_t editsBetween(std::string_view a, std::string_view b) {
  std::array<std::array<size_t, kLongestName + 1>, 3> rows{};
  for (size_t i = 0; i <= a.size(); ++i) {
    auto& row = rows[i % 3];
    const auto& above = rows[(i + 2) % 3];
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = i == 0 ? j : std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] != b[j - 1])});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = std::min(row[j], rows[(i + 1) % 3][j - 2] + 1);
    }
  }
  return rows[a.size() % 3][b.size()];
}

}  // namespace

void NearestName::consider(std::string_view name) {
  if (std::max(given_.size(), name.size()) > kLongestName) return;
  const std::string a = plain(given_);
  const std::string b = plain(name);
  const auto common = size_t(std::ranges::mismatch(a, b).in1 - a.begin());
  size_t edits = editsBetween(a, b);
  // A name that is cut short, or that goes on, is near however many letters that takes.
  const bool isStart = common >= kShortestStart && common == std::min(a.size(), b.size());
  if (isStart) edits = std::min<size_t>(edits, 2);
  if (!isStart && 3 * edits > std::max(a.size(), b.size())) return;
  if (const std::pair cost(edits, std::max(a.size(), b.size()) - common); cost < cost_) {
    cost_ = cost;
    nearest_ = name;
  }
}

NearestName& NearestName::considerList(std::string_view names) {
  while (!names.empty()) consider(trimmed(popUntil(names, ',')));
  return *this;
}

std::string NearestName::hint() const { return nearest_.empty() ? "" : " (did you mean '" + nearest_ + "'?)"; }

}  // namespace wavecc
