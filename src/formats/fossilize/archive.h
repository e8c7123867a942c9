// Fossilize's stream archives: a list of entries, each a Vulkan object as JSON, named by its kind and its hash.
//
// Opening one reads only the entries' headers, so a game's worth takes a few megabytes of memory.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "formats/json.h"

namespace wavecc::formats::fossilize {

// The format's numbers.
enum class Kind : uint8_t {
  Application = 0,
  Sampler = 1,
  SetLayout = 2,
  PipelineLayout = 3,
  Module = 4,
  RenderPass = 5,
  GraphicsPipeline = 6,
  ComputePipeline = 7,
  RayTracingPipeline = 9,
};

struct Entry {
  uint64_t hash;
  uint64_t offset;  // Of its header.
  uint32_t file;
  Kind kind;
};

struct Object {
  Json json;
  std::string binary;  // What follows the JSON.
};

// Several files make one archive, since an entry may need one from another. Any thread may read it.
class Archive {
 public:
  Archive();
  ~Archive();

  // Each gives the number of bytes at the end that make no whole entry, as when the recorded program was killed.
  // They throw an Error if the file is no archive, or has something else where an entry should start.
  uint64_t addFile(const std::string& path);
  uint64_t addBytes(std::string bytes);

  // By hash, and each hash once.
  std::span<const Entry> entries(Kind kind) const;

  // The Error is Unsupported if there is no such entry, and Invalid if it is damaged.
  Object read(Kind kind, uint64_t hash) const;
  Json readJson(Kind kind, uint64_t hash) const { return read(kind, hash).json; }

 private:
  class File;

  uint64_t index(std::unique_ptr<File> added);
  std::string payloadOf(const Entry& entry) const;

  std::vector<std::unique_ptr<File>> files_;
  std::vector<Entry> entries_;  // By kind and hash.
};

// How one object refers to another. Zero is none.
uint64_t hashOf(const Json& reference);

// The extension of that VkStructureType in an object's chain, if it has one.
Json extensionOf(const Json& object, uint32_t type);

}  // namespace wavecc::formats::fossilize
