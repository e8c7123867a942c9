#include "embedder.h"

#include <fmt/core.h>

#include <filesystem>
#include <utility>

#include "frontend/translate.h"

namespace wavecc {
namespace {

namespace fs = std::filesystem;

std::string bytesOf(const void* data, size_t size) { return {static_cast<const char*>(data), size}; }

template <typename Record>
std::string bytesOf(const Record& record) {
  return bytesOf(&record, sizeof record);
}

const char* orNull(const char* text) { return text ? text : "(null)"; }

std::string textOf(const wavecc_location& place, const Embedder& embedder) {
  return fmt::format("{} {}:{}:{} word {} {}\n", place.size, orNull(place.file), place.line, place.column,
                     place.word_offset, place.stage == &embedder.stage ? "own stage" : "other stage");
}

void hearDiagnostic(void* user, const wavecc_diagnostic* diagnostic) {
  Embedder& embedder = *static_cast<Embedder*>(user);
  embedder.heard += fmt::format("level {}: {} at {}", diagnostic->level, diagnostic->message,
                                textOf(*diagnostic->location, embedder));
}

wavecc_status hearExecutable(void* user, const wavecc_executable* executable) {
  Embedder& embedder = *static_cast<Embedder*>(user);
  const wavecc_executable& the = *executable;
  std::string& text = embedder.heard;
  EXPECT_EQ(reinterpret_cast<uintptr_t>(the.code) % 4, 0U);
  text += fmt::format("{} {} {} {} {} {} {} {} {}\n", the.size, the.stages, the.name, the.chip, the.executable_bytes,
                      the.constant_data_offset, the.wave_size, the.push_constant_bytes, the.address_window);
  text += bytesOf(the.workgroup_size) + bytesOf(the.code, the.code_bytes) + bytesOf(*the.registers);
  for (const auto* each : std::span(the.layout->bindings, the.layout->binding_count)) text += bytesOf(*each);
  for (const auto* each : std::span(the.arguments, the.argument_count)) text += bytesOf(*each);
  for (const auto* each : std::span(the.statistics, the.statistic_count))
    text += fmt::format("{} {} ({}) {}\n", each->index, each->name, each->description, each->value);
  for (const auto* each : std::span(the.source_map, the.source_map_count))
    text += fmt::format("{} from {}", each->code_offset, textOf(*each->location, embedder));
  text += fmt::format("{} {} {} {}", !the.statistics, !the.source_map, orNull(the.ir), orNull(the.disassembly));
  return WAVECC_OK;
}

}  // namespace

std::string keyOf(const wavecc_cache_entry& entry) { return bytesOf(entry.key); }

Embedder::Embedder() {
  callbacks.diagnostic = hearDiagnostic;
  callbacks.executable = hearExecutable;
  useNumber(0);
}

void Embedder::useNumber(uint32_t number) {
  module = fmt::format("binding 0 0 StorageBuffer\n%out = BufferDescriptor 0 binding 0\nStore Buffer %out[0], {}:b32",
                       1000 + number);
  moduleRecord = {sizeof moduleRecord, WAVECC_FORMAT_IR_TEXT, module.data(), module.size()};
}

void Embedder::useShaderThatWarns() {
  static const std::vector<uint32_t> words = frontend::compileGlsl(R"(#version 450
    layout(local_size_x = 8, local_size_y = 4) in;
    layout(constant_id = 1) const uint bias = 0;
    layout(push_constant) uniform Push { uint count; };
    layout(binding = 0) buffer Data { uvec4 data[]; };
    void main() {
      uint id = gl_LocalInvocationIndex;
      uint large[999];
      uvec4 a = data[id], b = data[id + 32], c = data[id + 64], d = data[id + 96], e = data[id + 128];
      for (uint i = 0; i < count; ++i) {
        a += b * c; b += c * d; c += d * e; d += e * a; e += a * b;
        large[a.x] = b.y + bias;
      }
      data[id] = a + b + c + d + e + large[id];
    })",
                                                                   {.lineInformation = true});
  moduleRecord = {sizeof moduleRecord, WAVECC_FORMAT_SPIRV, words.data(), 4 * words.size()};
  stage.specialisation_count = 1;
  stage.vgpr_limit = WAVECC_FEWEST_VGPRS;
  pipeline.outputs = WAVECC_OUTPUT_STATISTICS | WAVECC_OUTPUT_SOURCE_MAP | WAVECC_OUTPUT_IR | WAVECC_OUTPUT_DISASSEMBLY;
}

std::string Embedder::compile() {
  heard.clear();
  status = wavecc_compile(runner::Compiler(&options).handle(), &pipeline, &callbacks);
  return wavecc_status_name(status) + ('\n' + heard);
}

std::string Embedder::compileWithoutCaches() {
  const wavecc_compiler_options oldOptions = std::exchange(options, {.size = sizeof options});
  const wavecc_callbacks oldCallbacks = callbacks;
  callbacks.lookup = nullptr;
  callbacks.store = nullptr;
  const std::string text = compile();
  EXPECT_EQ(status, WAVECC_OK) << text;
  options = oldOptions;
  callbacks = oldCallbacks;
  return text;
}

bool Embedder::isCached() {
  pipeline.flags ^= WAVECC_PIPELINE_CACHED_ONLY;
  const std::string text = compile();
  pipeline.flags ^= WAVECC_PIPELINE_CACHED_ONLY;
  if (text == "not cached\n") return false;
  EXPECT_EQ(text, compileWithoutCaches());
  return true;
}

void Embedder::keepEntries() {
  callbacks.lookup = [](void* user, wavecc_cache_entry* entry) {
    const Entries& known = static_cast<Embedder*>(user)->entries;
    const auto found = known.find(keyOf(*entry));
    if (found == known.end()) return;
    entry->data = found->second.data();
    entry->bytes = found->second.size();
  };
  callbacks.store = [](void* user, const wavecc_cache_entry* entry) -> wavecc_status {
    Embedder& embedder = *static_cast<Embedder*>(user);
    embedder.entries[keyOf(*entry)] = bytesOf(entry->data, entry->bytes);
    ++embedder.stores;
    return WAVECC_OK;
  };
}

OnDisk::OnDisk() { options = {sizeof options, WAVECC_COMPILER_DISK_CACHE, folder.c_str()}; }

std::vector<std::string> OnDisk::entryFiles() const {
  std::vector<std::string> names;
  for (const fs::path& file : fs::recursive_directory_iterator(scratch.path()))
    if (file.extension() == ".wavecc") names.push_back(file.lexically_relative(scratch.path()));
  return names;
}

uint64_t OnDisk::bytesOnDisk() const {
  uint64_t total = 0;
  for (const fs::directory_entry& file : fs::directory_iterator(folder))
    if (file.path().filename() != "wavecc.ledger") total += (file.file_size() + 4095) / 4096 * 4096;
  return total;
}

}  // namespace wavecc
