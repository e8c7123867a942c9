// tests/formats/fossilize_test.cpp says where the archives come from, and what they hold.
#include "command.h"
#include "frontend/input.h"

namespace wavecc::cli {
namespace {

class Archives : public Command {
 protected:
  Archives() {
    for (const std::string name : {"stored.foz", "deflated.foz", "scale.comp", "lit.vert", "lit.frag"})
      folder.write(name, frontend::readInput("../formats/archives/" + name).bytes);
  }

  const std::string options = " --no-times --csv -";
};

TEST_F(Archives, AreCompiledApartFromWhatIsSkippedAndCounted) {
  const frontend::Outcome outcome = wavecc("batch stored.foz --validate --check --strict" + options);
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  for (const char* part : {"15 of 21 pipelines compiled", "0 failed, 6 skipped", "subgroups of 16", "mesh and task",
                           "2 skipped, such as graphics-0000000000000021", "ray tracing", "RayQueryKHR"})
    EXPECT_PRED2(contains, outcome.errors, part);
  EXPECT_EQ(wavecc("batch deflated.foz" + options).output, outcome.output);
  EXPECT_EQ(wavecc("batch stored.foz deflated.foz" + options).output, outcome.output);
  EXPECT_EQ(wavecc("batch -" + options, folder.read("deflated.foz")).output, outcome.output);
}

TEST_F(Archives, GiveTheCodeOfTheirSourcesUnderTheRecordedState) {
  const std::string layout = R"({"version": 1, "layout": [
      {"binding": 3, "type": "storage_buffer", "offset": 96},
      {"set": 1, "binding": 0, "type": "dynamic_uniform_buffer", "offset": 16}])";
  folder.write("scale.json", layout + "}");
  folder.write("lit.json", layout + R"(, "graphics": {
      "attributes": [{"location": 0, "format": "R16G16B16A16_SNORM", "offset": 8},
                     {"location": 1, "binding": 2, "format": "B8G8R8A8_UNORM", "offset": 4, "per_instance": true,
                      "divisor": 3}],
      "targets": [{"location": 0, "format": "R16G16B16A16_SFLOAT", "blend": true, "blend_reads_alpha": true},
                  {"location": 2, "format": "R32G32_SFLOAT", "write_mask": "rg"}],
      "topology": "line_strip", "samples": 4, "whole_pipeline": true, "multiview": true, "sample_shading": true,
      "alpha_to_coverage": true, "last_vertex_provokes": true}})");
  folder.write("lit.txt", "lit lit.vert lit.frag\n");
  for (const std::string line : {"stored.foz", "lit.txt --state lit.json --spec glow=0.25",
                                 "scale.comp --state scale.json --wave 32 --spec 0=96 --spec 7=1.5 --spec 9=true"})
    ASSERT_EQ(wavecc("batch --dump out " + line).status, 0) << line;
  EXPECT_EQ(folder.read("out/compute-0000000000000001.s"), folder.read("out/scale.comp.s"));
  EXPECT_EQ(folder.read("out/graphics-0000000000000011.geometry.s"), folder.read("out/lit.geometry.s"));
  EXPECT_EQ(folder.read("out/graphics-0000000000000011.pixel.s"), folder.read("out/lit.pixel.s"));
}

TEST_F(Archives, MayBeCutButFailWhereTheyAreDamaged) {
  std::string bytes = folder.read("stored.foz");
  folder.write("cut.foz", bytes.substr(0, 2600));
  const frontend::Outcome cut = wavecc("batch cut.foz");
  EXPECT_EQ(cut.status, 0);
  EXPECT_PRED2(contains, cut.errors, "cut.foz: warning: its last 104 bytes");
  EXPECT_PRED2(contains, cut.errors, "1 of 1 pipelines compiled");

  bytes.replace(bytes.find("\"requiredSubgroupSize\":32"), 1, "?");
  folder.write("damaged.foz", bytes);
  const frontend::Outcome damaged = wavecc("batch damaged.foz");
  EXPECT_EQ(damaged.status, 1);
  EXPECT_PRED2(contains, damaged.errors, "compute-0000000000000001: error:");
  EXPECT_PRED2(contains, damaged.errors, "14 of 21 pipelines compiled");
  expectRefusal("batch stored.foz --spec 1=2", 2, "as they were recorded");
}

}  // namespace
}  // namespace wavecc::cli
