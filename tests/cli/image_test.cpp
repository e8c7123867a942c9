#include "command.h"

namespace wavecc::cli {
namespace {

using namespace std::string_view_literals;

// Two pixels of RGB with no alpha, (10, 20, 30) and (250, 120, 0), as Python's zlib packs them.
constexpr std::string_view kTwoPixels =
    "\x89\x50\x4e\x47\x0d\x0a\x1a\x0a\x00\x00\x00\x0d\x49\x48\x44\x52\x00\x00\x00\x02\x00\x00\x00\x01\x08\x02"
    "\x00\x00\x00\x7b\x40\xe8\xdd\x00\x00\x00\x0f\x49\x44\x41\x54\x78\x9c\x63\xe0\x12\x91\xfb\x55\xc1\x00\x00"
    "\x04\xfd\x01\xaf\x15\x53\x86\xb3\x00\x00\x00\x00\x49\x45\x4e\x44\xae\x42\x60\x82"sv;

class RunImages : public Command {
 protected:
  RunImages() {
    folder.write("two,pixels.png", kTwoPixels);
    folder.write("stretch.comp", R"(#version 450
      layout(binding = 0) uniform sampler2D source;
      layout(binding = 1) writeonly uniform image2D target;
      void main() {
        imageStore(target, ivec2(gl_WorkGroupID), texture(source, vec2((gl_WorkGroupID.x + 0.5) / imageSize(target).x)));
      })");
  }

  static std::string lines(std::string words) {
    for (char& each : words) each = each == ' ' ? '\n' : each;
    return words + '\n';
  }
};

const std::string kStretch = "run stretch.comp --groups 3 --image 0:0=two,pixels.png";

TEST_F(RunImages, ReadsFiltersAndWritesPng) {
  const std::string blended = lines("10 20 30 255 130 70 15 255 250 120 0 255");
  EXPECT_EQ(succeed(kStretch + " --sampler 0:0=linear,clamp --image 0:1=rgba8unorm:3x1 --print 0:1=u8"), blended);
  succeed(kStretch + " --sampler 0:0=linear,clamp --image 0:1=Rgba32Float:3x1 --save 0:1=out.png --save 0:1=out.bin");
  EXPECT_EQ(folder.read("out.bin").size(), 48U);
  EXPECT_EQ(succeed("run stretch.comp --image 0:0=out.png --image 0:1=r8unorm:1x1 --print 0:0=u8"), blended);
}

TEST_F(RunImages, MakesLayersAndTexelBuffers) {
  folder.write("layers.comp", R"(#version 450
    layout(binding = 0) uniform usamplerBuffer row;
    layout(binding = 1, r32ui) uniform uimage2DArray planes;
    void main() { imageStore(planes, ivec3(0, 0, gl_WorkGroupID.x), texelFetch(row, int(gl_WorkGroupID.x)).yyyy); })");
  EXPECT_EQ(succeed("run layers.comp --groups 2 --image 0:0=rg8uint:u8:1,2,3,4 --image 0:1=r32uint:2x1,layers=2 "
                    "--print 0:1=u32"),
            lines("2 0 4 0"));
}

TEST_F(RunImages, RefusesWhatCannotBeAnImage) {
  folder.write("cut.png", kTwoPixels.substr(0, 45));
  expectRefusal(kStretch, 1, "uses the image at 0:1, but none is bound");
  expectRefusal(kStretch + " --image 0:1=cut.png", 1, "cut.png: error: it is not a sound PNG file");
  expectRefusal(kStretch + " --buffer 0:1=zeros:4", 1, "0:1 takes no buffer");
  expectRefusal(kStretch + " --sampler 0:1=linear", 1, "0:1 takes no sampler");
  expectRefusal(kStretch + " --image 0:1=rgba8unorm:0x4", 1, "it is empty");
  expectRefusal(kStretch + " --image 0:1=rgba8unorm:4x5,cube", 1, "six square faces");
  expectRefusal(kStretch + " --image 0:1=rgba32float:16384x16384", 2, "over 1 GiB");
  for (const char* image : {"4x4", "rgba9:4x4", "r8unorm:4x", "r8unorm:1x1x1x1"})
    expectRefusal(kStretch + " --image 0:1=" + image, 2, "FORMAT:SIZE");
  expectRefusal(kStretch + " --sampler 0:0=cubic", 2, "not 'cubic'");
  expectRefusal("run scale.comp --buffer 0:0=zeros:4 --save 0:0=out.png", 2, "only an image");
}

}  // namespace
}  // namespace wavecc::cli
