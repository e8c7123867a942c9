#include "report/verdicts.h"

#include <fmt/core.h>

namespace wavecc::report {
namespace {

struct Shortage {
  const char* resource;
  const char* unit;
  uint32_t allowed;
  uint32_t taken;
};

std::vector<Shortage> shortagesOf(const Study& study) {
  const analysis::Occupancy& occupancy = study.occupancy;
  const target::WaveResources& resources = study.subject.resources;
  std::vector<Shortage> shortages;
  if (const std::optional<uint32_t> goal = study.vgprGoal()) {
    // The launch may fill registers that the code never names.
    const bool codeDecides = study.counts.vgprs > *goal && study.counts.vgprs <= study.subject.vgprs;
    shortages.push_back({"VGPRs", "VGPRs", *goal, codeDecides ? study.counts.vgprs : study.subject.vgprs});
  }
  if (occupancy.isLimitedBySgprs)
    shortages.push_back({"SGPRs", "allocated SGPRs", occupancy.room.sgprs, resources.sgprs});
  if (occupancy.isLimitedByLds)
    shortages.push_back({"LDS", "bytes of LDS", occupancy.room.ldsBytes, resources.ldsBytes});
  return shortages;
}

void extend(std::string& list, std::string_view separator, std::string_view item) {
  list.append(list.empty() ? "" : separator).append(item);
}

bool isFull(const Study& study) { return study.occupancy.waves >= study.subject.chip->limits.wavesPerSimd; }

}  // namespace

std::string limitOf(const Study& study) {
  std::string limit;
  for (const Shortage& shortage : shortagesOf(study)) extend(limit, " and ", shortage.resource);
  return limit.empty() && !isFull(study) ? "workgroup size" : limit;
}

std::string adviceFor(const Study& study) {
  if (isFull(study)) return "A SIMD holds no more.";
  std::string needs;
  for (const auto& [resource, unit, allowed, taken] : shortagesOf(study))
    extend(needs, ", and ", fmt::format("at most {} {}, {} fewer", allowed, unit, taken - allowed));
  if (needs.empty()) return fmt::format("No more workgroups of {} lanes fit.", study.subject.resources.workgroupSize);
  return fmt::format("{} waves need {}.", study.occupancy.nextWaves, needs);
}

std::string describeSpills(const Study& study) {
  const Subject& subject = study.subject;
  std::string text;
  if (subject.spilledVgprs.value_or(0)) extend(text, ", ", fmt::format("{} VGPRs", *subject.spilledVgprs));
  if (subject.spilledSgprs.value_or(0)) extend(text, ", ", fmt::format("{} SGPRs", *subject.spilledSgprs));
  if (text.empty()) return subject.spilledVgprs ? "none" : "not recorded";
  return text;
}

}  // namespace wavecc::report
