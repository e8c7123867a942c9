// A shader is a function of one invocation. Where invocations see each other's values, they all run again until those
// values settle.
#include "graphics/random/model.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <stdexcept>

#include "random/host.h"

namespace wavecc::random {
namespace {

// Declares them here, and keeps their text for C.
#define IN_BOTH_LANGUAGES(...) \
  __VA_ARGS__                  \
  constexpr const char* kRecords = #__VA_ARGS__;

// clang-format off
IN_BOTH_LANGUAGES(
struct Vertex { uint64_t cells[24][12]; uint32_t place; };
struct Sent { uint32_t count, lines[256]; double values[256]; };
struct Invocation {
  const struct Vertex* in;
  struct Vertex* out;
  const uint32_t* data;
  uint32_t current, vertex, instance, primitive, invocation, corner;
  uint32_t x, y, lane, isFront, isHelper, words[8], texel, totals[4];
  double weights[2][3];
  const struct Sent* quad;
  struct Sent* sent;
};
)
// clang-format on

constexpr const char* kWords = R"(
struct Invocation* io;
#define CELL(type, vertex, number, element) ((type*)io->vertex.cells[number])[element]
#define pushed io->data
#define table io->data
#define VERTEX io->vertex
#define INSTANCE io->instance
#define PRIMITIVE io->primitive
#define INVOCATION io->invocation
#define CORNER io->corner
#define PIXEL (io->x + io->y)
#define ORDERED(k) (k)
#define PLACE (CELL(u32, in[0], 0, 0) & ~3u)
#define CARRIED(vertex) CELL(u32, in[vertex], 0, 1)
#define DIGEST (u32)(i64)(interpolate(0, 2, 0, 0) * 16)
#define FROM(lane, value) io->quad[lane].values[send(__LINE__, value)]
#define SLOPE(bit, value) slope(bit, send(__LINE__, value))
static u32 send(u32 line, double value) {
  u32 n = io->sent->count++ % 256;
  io->sent->lines[n] = line, io->sent->values[n] = value;
  return n;
}
static double slope(u32 bit, u32 n) { return io->quad[io->lane | bit].values[n] - io->quad[io->lane & ~bit].values[n]; }
static double interpolate(u32 number, u32 element, double x, double y) {
  double first = CELL(f32, in[0], number, element), sum = first;
  for (int i = 0; i < 2; ++i)
    sum += (CELL(f32, in[i + 1], number, element) - first) *
           (io->weights[i][0] + x * io->weights[i][1] + y * io->weights[i][2]);
  return sum;
}
static u32 add(u32* word, u32 value) { return (*word += value) - value; }
static u32 texel(u32 texture, u32v at, u32 bias, u32 offset) {
  u32 level = least(at.c[2] + bias, 4), last = 15 >> level;
  return texture << 12 | level << 8 | ((at.c[1] >> level) + offset & last) << 4 | (at.c[0] >> level) + offset & last;
}
)";

using Triangle = std::array<Vertex, 3>;

template <typename Value>
Value cellOf(const Vertex& vertex, uint32_t number, uint32_t element = 0) {
  Value value;
  std::memcpy(&value, reinterpret_cast<const char*>(vertex.cells[number]) + sizeof value * element, sizeof value);
  return value;
}

void fetch(const VertexStream& stream, uint32_t record, Vertex& into) {
  using Coding = Format::Coding;
  for (const auto& [format, location, offset] : stream.attributes) {
    std::array<uint32_t, 4> channels{};
    uint32_t bit = 8 * (record * stream.stride + offset);
    for (uint32_t i = 0; i < 4; ++i) {
      const uint32_t width = format.bits[i];
      int64_t value = width == 0 && i == 3 ? 1 : 0;
      for (uint32_t k = 0; k < width; ++k, ++bit) value |= int64_t{stream.words[bit / 32] >> bit % 32 & 1} << k;
      if (width > 0 && (format.coding == Coding::Signed || format.coding == Coding::SignedScaled))
        value -= value >> (width - 1) << width;
      channels[i] = format.kind() == Kind::Float ? std::bit_cast<uint32_t>(float(value)) : uint32_t(value);
    }
    std::memcpy(into.cells[location], channels.data(), sizeof channels);
  }
}

// Of a whole number that the float holds exactly.
uint32_t floatBits(uint32_t number, uint32_t width) {
  const auto single = std::bit_cast<uint32_t>(float(number));
  return width == 32 || number == 0 ? single : (single >> 13) - ((127 - 15) << 10);
}

class Model {
 public:
  Model(const Pipeline& pipeline, void* library)
      : pipeline_(pipeline), io_(*static_cast<Invocation**>(dlsym(library, "io"))) {
    for (uint32_t stage = 0; stage < kStages; ++stage)
      shaders_[stage] =
          reinterpret_cast<void (*)()>(dlsym(library, fmt::format("shader{}_{}", pipeline.seed, stage).c_str()));
    constexpr uint32_t kPixels = kPictureSide * kPictureSide;
    for (const Format& format : pipeline.targets) drawing_.emplace_back(kPixels * format.bytes() / 4);
    drawing_.emplace_back(kPixels, std::bit_cast<uint32_t>(1.0F));
    drawing_.emplace_back(kPixels);
    drawing_.emplace_back(4 + kPixels * kPixelWords);
  }

  Drawing draw() {
    for (uint32_t instance = 0; instance < pipeline_.instances; ++instance) {
      for (primitive_ = 0; primitive_ < pipeline_.primitives; ++primitive_) {
        std::vector<Vertex> points(pipeline_.points);
        for (uint32_t i = 0; i < pipeline_.points; ++i) {
          Vertex attributes{};
          const uint32_t vertex = primitive_ * pipeline_.points + i;
          fetch(pipeline_.streams[0], vertex, attributes);
          fetch(pipeline_.streams[1], instance, attributes);
          run(kVertex, {.in = &attributes, .out = &points[i], .vertex = vertex, .instance = instance});
        }
        const Triangle triangle =
            pipeline_.tessellates ? tessellate(points.data()) : Triangle{points[0], points[1], points[2]};
        if (!pipeline_.has(kGeometry)) rasterise(triangle);
        for (uint32_t invocation = 0; invocation < pipeline_.invocations; ++invocation) amplify(triangle, invocation);
      }
    }
    return drawing_;
  }

 private:
  Invocation run(Stage stage, Invocation invocation) {
    invocation.data = pipeline_.table.data();
    invocation.primitive = primitive_;
    io_ = &invocation;
    shaders_[stage]();
    io_ = nullptr;
    return invocation;
  }

  Triangle tessellate(const Vertex* points) {
    std::vector<Vertex> patch(kPatchVertex + 1);
    for (uint32_t i = 0; i < 2 * pipeline_.controlPoints; ++i) {
      const uint32_t point = i % pipeline_.controlPoints;
      run(kControl, {.in = points, .out = patch.data(), .current = point, .invocation = point});
    }
    Triangle triangle{};
    for (uint32_t i = 0; i < 3; ++i) run(kEvaluation, {.in = patch.data(), .out = &triangle[i], .corner = i});
    return triangle;
  }

  // Every strip starts at corner 0 of a cell, and goes on in order.
  void amplify(const Triangle& triangle, uint32_t invocation) {
    std::array<Vertex, 4 * kStripsOfAnInvocation> emitted{};
    const uint32_t count =
        run(kGeometry, {.in = triangle.data(), .out = emitted.data(), .invocation = invocation}).current;
    for (uint32_t i = 2; i < count; ++i) {
      if (emitted[i].place % 4 == 2) rasterise({emitted[i - 2], emitted[i - 1], emitted[i]});
      if (emitted[i].place % 4 == 3) rasterise({emitted[i - 2], emitted[i], emitted[i - 1]});
    }
  }

  void rasterise(const Triangle& triangle) {
    const auto [ax, ay] = cornerAt(triangle[0].place);
    const auto [bx, by] = cornerAt(triangle[1].place);
    const auto [cx, cy] = cornerAt(triangle[2].place);
    const double area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay);
    const double slopes[2][2] = {{(cy - ay) / area, (ax - cx) / area}, {(ay - by) / area, (bx - ax) / area}};
    const uint32_t cell = triangle[0].place / 4;
    for (uint32_t quad = 0; quad < 4; ++quad) {
      std::array<Invocation, 4> lanes{};
      for (uint32_t i = 0; i < 4; ++i) {
        Invocation& lane = lanes[i] = {.in = triangle.data(),
                                       .x = cell % 8 * 4 + quad % 2 * 2 + i % 2,
                                       .y = cell / 8 * 4 + quad / 2 * 2 + i / 2,
                                       .lane = i,
                                       .isFront = area < 0};
        for (uint32_t k = 0; k < 2; ++k) {
          lane.weights[k][0] = slopes[k][0] * (lane.x + 0.5 - ax) + slopes[k][1] * (lane.y + 0.5 - ay);
          std::ranges::copy(slopes[k], &lane.weights[k][1]);
        }
        lane.isHelper = lane.weights[0][0] < 0 || lane.weights[1][0] < 0 || lane.weights[0][0] + lane.weights[1][0] > 1;
      }
      if (!std::ranges::all_of(lanes, &Invocation::isHelper)) shade(lanes);
    }
  }

  void shade(const std::array<Invocation, 4>& starts) {
    std::array<Sent, 4> before{}, sent{};
    std::array<Vertex, 4> outputs{};
    std::array<Invocation, 4> lanes{};
    const auto isSettled = [](const Sent& one, const Sent& other) {
      return one.count == other.count && std::equal(one.values, one.values + one.count, other.values);
    };
    do {
      before = sent;
      for (uint32_t i = 0; i < 4; ++i) {
        Invocation lane = starts[i];
        lane.out = &outputs[i];
        lane.quad = before.data();
        lane.sent = &sent[i];
        sent[i].count = 0;
        lanes[i] = run(kFragment, lane);
        if (sent[i].count > std::size(sent[i].values)) throw std::runtime_error("a quad exchanges too many values");
      }
    } while (!std::ranges::equal(before, sent, isSettled));
    for (uint32_t i = 0; i < 4; ++i) {
      if (sent[i].count != sent[0].count || !std::equal(sent[i].lines, sent[i].lines + sent[i].count, sent[0].lines))
        throw std::runtime_error("a quad is not whole");
      if (!starts[i].isHelper) keep(lanes[i]);
    }
  }

  void keep(const Invocation& lane) {
    const uint32_t pixel = lane.x + kPictureSide * lane.y, targets = pipeline_.targets.size();
    std::vector<uint32_t>& buffer = drawing_.back();
    for (uint32_t i = 0; i < 4; ++i) buffer[i] += lane.totals[i];
    std::ranges::copy(lane.words, &buffer[4 + kPixelWords * pixel]);
    drawing_[targets + 1][pixel] = lane.texel;
    if (lane.isHelper || (pipeline_.writesMask && cellOf<uint32_t>(*lane.out, kMaskOutput) == 0)) return;

    drawing_[targets][pixel] =
        pipeline_.writesDepth ? cellOf<uint32_t>(*lane.out, kDepthOutput) : std::bit_cast<uint32_t>(0.5F);
    for (uint32_t target = 0; target < targets; ++target) {
      const Format& format = pipeline_.targets[target];
      uint32_t bit = 8 * format.bytes() * pixel;
      for (uint32_t i = 0; i < 4 && format.bits[i] > 0; bit += format.bits[i++]) {
        const uint32_t mask = ~0U >> (32 - format.exactBits(i));
        uint32_t value = cellOf<uint32_t>(*lane.out, target, i) & mask;
        if (pipeline_.multipliesSources) value *= cellOf<uint32_t>(*lane.out, 1, i) & mask;
        if (format.coding == Format::Coding::Float) value = floatBits(value, format.bits[i]);
        drawing_[target][bit / 32] |= value << bit % 32;
      }
    }
  }

  const Pipeline& pipeline_;
  Invocation*& io_;
  std::array<void (*)(), kStages> shaders_{};
  uint32_t primitive_ = 0;
  Drawing drawing_;
};

}  // namespace

std::vector<Drawing> drawOnHost(std::span<const Pipeline> pipelines) {
  std::string source = printCPrelude() + kRecords + kWords;
  for (const Pipeline& pipeline : pipelines)
    for (const Node& shader : pipeline.shaders) source += printNodeInC(shader);
  const std::shared_ptr<void> library = loadOnHost(source);
  std::vector<Drawing> drawings;
  drawings.reserve(pipelines.size());
  for (const Pipeline& pipeline : pipelines) drawings.push_back(Model(pipeline, library.get()).draw());
  return drawings;
}

}  // namespace wavecc::random
