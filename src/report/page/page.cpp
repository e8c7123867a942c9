#include "report/page/page.h"

#include "report/page/data.h"

namespace wavecc::report {
namespace {

constexpr std::string_view kPage =
#include "page_text.inc"
    ;
constexpr std::string_view kDataPlace = "{{data}}";

}  // namespace

std::string makePage(std::span<const Study> studies) {
  const size_t place = kPage.find(kDataPlace);
  std::string page(kPage.substr(0, place));
  // No text may end the element that holds the data, or open a comment in it.
  for (const char c : pageData(studies)) {
    if (c == '<') {
      page += "\\u003c";
    } else {
      page += c;
    }
  }
  return page.append(kPage.substr(place + kDataPlace.size()));
}

}  // namespace wavecc::report
