// Each record has one list of fields, which both directions follow.
#include "formats/state_file.h"

#include <algorithm>
#include <bit>
#include <nlohmann/json.hpp>
#include <span>

#include "formats/json.h"
#include "support/diagnostic.h"
#include "target/formats/api_formats.h"

namespace wavecc::formats {
namespace {

using Document = nlohmann::ordered_json;
using Names = std::span<const std::string_view>;

constexpr uint32_t kVersion = 1;
constexpr std::string_view kChannels = "rgba";

// In the order of their numbers.
constexpr std::string_view kDescriptorTypes[] = {"storage_buffer",
                                                 "uniform_buffer",
                                                 "sampler",
                                                 "sampled_image",
                                                 "storage_image",
                                                 "combined_image_sampler",
                                                 "uniform_texel_buffer",
                                                 "storage_texel_buffer",
                                                 "input_attachment",
                                                 "dynamic_storage_buffer",
                                                 "dynamic_uniform_buffer",
                                                 "inline_uniform_block",
                                                 "mutable"};
constexpr std::string_view kTopologies[] = {"point_list",
                                            "line_list",
                                            "line_strip",
                                            "triangle_list",
                                            "triangle_strip",
                                            "triangle_fan",
                                            "line_list_with_adjacency",
                                            "line_strip_with_adjacency",
                                            "triangle_list_with_adjacency",
                                            "triangle_strip_with_adjacency",
                                            "patch_list"};
constexpr uint32_t kTriangleList = 3;

constexpr std::pair<const char*, uint32_t> kSwitches[] = {
    {"whole_pipeline", WAVECC_GRAPHICS_WHOLE_PIPELINE},
    {"vertex_prolog", WAVECC_GRAPHICS_VERTEX_PROLOG},
    {"fragment_epilog", WAVECC_GRAPHICS_FRAGMENT_EPILOG},
    {"dual_source_blend", WAVECC_GRAPHICS_DUAL_SOURCE_BLEND},
    {"alpha_to_coverage", WAVECC_GRAPHICS_ALPHA_TO_COVERAGE},
    {"alpha_to_one", WAVECC_GRAPHICS_ALPHA_TO_ONE},
    {"sample_shading", WAVECC_GRAPHICS_SAMPLE_SHADING},
    {"last_vertex_provokes", WAVECC_GRAPHICS_LAST_VERTEX_PROVOKES},
    {"lower_left_domain", WAVECC_GRAPHICS_LOWER_LEFT_DOMAIN},
    {"discard_demotes", WAVECC_GRAPHICS_DISCARD_DEMOTES},
    {"zero_nan_colours", WAVECC_GRAPHICS_ZERO_NAN_COLOURS},
    {"multiview", WAVECC_GRAPHICS_MULTIVIEW},
    {"legacy_stages", WAVECC_GRAPHICS_LEGACY_STAGES},
};

struct Range {
  uint32_t least = 0;
  uint32_t most = UINT32_MAX;
  std::optional<uint32_t> usual;  // None if the field is needed.
  bool isPowerOfTwo = false;
};

template <typename Fields>
void visit(Fields& fields, wavecc_binding& binding) {
  fields.number("set", binding.set, {.usual = 0});
  fields.number("binding", binding.binding, {});
  fields.choice("type", binding.type, kDescriptorTypes, std::nullopt);
  fields.number("count", binding.count, {.least = 1, .usual = 1});
  fields.number("offset", binding.offset, {});
  fields.number("stride", binding.stride, {.usual = 0});
}

template <typename Fields>
void visit(Fields& fields, wavecc_vertex_attribute& attribute) {
  fields.number("location", attribute.location, {.most = 31});
  fields.number("binding", attribute.binding, {.most = 31, .usual = 0});
  fields.format("format", attribute.format);
  fields.number("offset", attribute.offset, {.usual = 0});
  fields.flag("per_instance", attribute.flags, WAVECC_ATTRIBUTE_PER_INSTANCE);
  fields.number("divisor", attribute.divisor, {.usual = 1});
  if (attribute.divisor == 0 && attribute.flags) attribute.flags |= WAVECC_ATTRIBUTE_FIRST_INSTANCE_ONLY;
}

template <typename Fields>
void visit(Fields& fields, wavecc_colour_target& target) {
  fields.number("location", target.location, {.most = 7});
  fields.format("format", target.format);
  fields.channels("write_mask", target.write_mask);
  fields.flag("blend", target.flags, WAVECC_TARGET_BLEND);
  fields.flag("blend_reads_alpha", target.flags, WAVECC_TARGET_BLEND_READS_ALPHA);
}

template <typename Fields>
void visit(Fields& fields, runner::GraphicsState& state) {
  fields.list("attributes", state.attributes);
  fields.list("targets", state.targets);
  fields.choice("topology", state.topology, kTopologies, kTriangleList);
  fields.number("patch_control_points", state.patchControlPoints, {.most = 32, .usual = 0});
  fields.number("samples", state.samples, {.least = 1, .most = 8, .usual = 1, .isPowerOfTwo = true});
  fields.number("rasterised_stream", state.rasterisedStream, {.most = 3, .usual = 0});
  for (const auto& [name, bit] : kSwitches) fields.flag(name, state.flags, bit);
}

std::string joined(Names names) {
  std::string text;
  for (const std::string_view name : names) text.append(text.empty() ? "" : ", ").append(name);
  return text;
}

class Reader {
 public:
  Reader(Json object, std::string path) : object_(std::move(object)), path_(std::move(path)) {
    if (!object_.isObject()) failInvalid(Origin::Unknown, "{} must be an object", path_.empty() ? "the state" : path_);
  }

  template <typename Record>
  static Record read(const Json& object, const std::string& path) {
    Reader reader(object, path);
    Record record{};
    visit(reader, record);
    reader.finish();
    return record;
  }

  Json find(const char* name) {
    known_.emplace_back(name);
    return object_[name];
  }

  // A misspelt field explains a missing one, so it is reported first.
  void finish() const {
    for (const std::string_view name : object_.fieldNames())
      if (!std::ranges::count(known_, name))
        failInvalid(Origin::Unknown, "the field {} is unknown; those that belong there are {}", pathOf(name),
                    joined(known_));
    if (missing_) failInvalid(Origin::Unknown, "the field {} is missing", pathOf(missing_));
  }

  void number(const char* name, uint32_t& value, Range range) {
    const Json field = findOrDefault(name, value, range.usual);
    if (!field) return;
    const uint64_t given = field.isWholeNumber() ? field.wideNumber() : UINT64_MAX;
    if (given < range.least || given > range.most || (range.isPowerOfTwo && !std::has_single_bit(given)))
      fail(name, fmt::format("a {} from {} to {}", range.isPowerOfTwo ? "power of two" : "whole number", range.least,
                             range.most));
    value = uint32_t(given);
  }

  void choice(const char* name, uint32_t& value, Names names, std::optional<uint32_t> usual) {
    const Json field = findOrDefault(name, value, usual);
    if (!field) return;
    value = uint32_t(std::ranges::find(names, textOf(field)) - names.begin());
    if (value == names.size()) fail(name, "one of " + joined(names));
  }

  void format(const char* name, uint32_t& value) {
    constexpr std::string_view kPrefix = "VK_FORMAT_";
    const Json field = findOrDefault(name, value, std::nullopt);
    if (!field) return;
    const std::string_view text = textOf(field);
    const target::ApiFormat* found = target::findApiFormat(text.substr(text.starts_with(kPrefix) ? kPrefix.size() : 0));
    if (!found) fail(name, "the name of a supported Vulkan format, such as R8G8B8A8_UNORM");
    value = found->number;
  }

  void channels(const char* name, uint32_t& mask) {
    const Json field = findOrDefault(name, mask, 0);
    if (!field) return;
    const std::string_view text = textOf(field);
    if (text.empty() || text.find_first_not_of(kChannels) != std::string_view::npos)
      fail(name, "some of the letters rgba");
    for (const char channel : text) mask |= 1U << kChannels.find(channel);
  }

  void flag(const char* name, uint32_t& flags, uint32_t bit) {
    const Json field = find(name);
    if (field && !field.isBoolean()) fail(name, "true or false");
    if (field && field.boolean()) flags |= bit;
  }

  template <typename Record>
  void list(const char* name, std::vector<Record>& records) {
    const Json field = find(name);
    if (!field) return;
    if (!field.isList()) fail(name, "a list");
    for (const Json& each : field.list())
      records.push_back(read<Record>(each, fmt::format("{}[{}]", pathOf(name), records.size())));
  }

 private:
  static std::string_view textOf(const Json& field) { return field.isText() ? field.text() : ""; }

  std::string pathOf(std::string_view name) const { return path_ + (path_.empty() ? "" : ".") + std::string(name); }

  Json findOrDefault(const char* name, uint32_t& value, std::optional<uint32_t> usual) {
    Json field = find(name);
    if (!field && !usual && !missing_) missing_ = name;
    if (!field) value = usual.value_or(0);
    return field;
  }

  [[noreturn]] void fail(const char* name, const std::string& expected) const {
    failInvalid(Origin::Unknown, "the field {} is {}, but must be {}", pathOf(name), object_[name].describe(),
                expected);
  }

  Json object_;
  std::string path_;
  std::vector<std::string_view> known_;
  const char* missing_ = nullptr;
};

struct Writer {
  Document object = Document::object();

  template <typename Record>
  static Document write(Record record) {
    Writer writer;
    visit(writer, record);
    return writer.object;
  }

  void number(const char* name, uint32_t value, Range) { object[name] = value; }
  void choice(const char* name, uint32_t value, Names names, std::optional<uint32_t>) { object[name] = names[value]; }
  void format(const char* name, uint32_t value) { object[name] = target::findApiFormat(value)->name; }
  void flag(const char* name, uint32_t flags, uint32_t bit) { object[name] = (flags & bit) != 0; }

  void channels(const char* name, uint32_t mask) {
    std::string text;
    for (size_t i = 0; i < kChannels.size(); ++i)
      if (mask >> i & 1) text += kChannels[i];
    object[name] = text;
  }

  template <typename Record>
  void list(const char* name, const std::vector<Record>& records) {
    Document& field = object[name] = Document::array();
    for (const Record& record : records) field.push_back(write(record));
  }
};

}  // namespace

State parseState(std::string_view text) {
  const Json json = Json::parse(text);
  Json::requireUniqueFields(text);
  Reader reader(json, "");
  uint32_t version = 0;
  reader.number("version", version, {.least = 1});
  if (version > kVersion)
    failUnsupported(Origin::Unknown, "the field version is {}, and this wavecc reads version {}", version, kVersion);
  State state;
  std::vector<wavecc_binding> layout;
  reader.list("layout", layout);
  if (json["layout"]) state.layout = layout;
  if (const Json graphics = reader.find("graphics"))
    state.graphics = Reader::read<runner::GraphicsState>(graphics, "graphics");
  reader.finish();
  return state;
}

std::string printState(const State& state) {
  Writer writer;
  writer.object["version"] = kVersion;
  if (state.layout) writer.list("layout", *state.layout);
  if (state.graphics) writer.object["graphics"] = Writer::write(*state.graphics);
  return writer.object.dump(2) + '\n';
}

}  // namespace wavecc::formats
