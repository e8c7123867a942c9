// Runs a compute module on a Vulkan driver with the options of `wavecc run`, so that the results can be compared.
#include <getopt.h>

#include <bit>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "dispatch.h"

namespace wavecc::bench {
namespace {

constexpr const char* kUsage = R"(usage: vulkan-run SHADER.spv [OPTION...]
  --groups X[,Y[,Z]]
  --buffer SET:BINDING[:ELEMENT]=FILE, or =zeros:BYTES
  --push FILE
  --address SET:BINDING[:ELEMENT]=OFFSET   put that buffer's address into the push constants
  --spec ID=VALUE                          a hexadecimal value gives the bits
  --save SET:BINDING[:ELEMENT]=FILE
)";

constexpr option kOptions[] = {
    {"groups", required_argument, nullptr, 'g'},
    {"buffer", required_argument, nullptr, 'b'},
    {"push", required_argument, nullptr, 'p'},
    {"address", required_argument, nullptr, 'a'},
    {"spec", required_argument, nullptr, 'c'},
    {"save", required_argument, nullptr, 's'},
    {},
};

std::string readFile(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::ostringstream contents;
  contents << file.rdbuf();
  return contents.str();
}

std::array<uint32_t, 3> parseTriple(const std::string& text, char separator, uint32_t absent) {
  std::array<uint32_t, 3> numbers{absent, absent, absent};
  std::istringstream stream(text);
  std::string part;
  for (size_t i = 0; std::getline(stream, part, separator); ++i) numbers.at(i) = std::stoul(part);
  return numbers;
}

uint64_t parseConstant(const std::string& text, Interface::Constant type) {
  if (text == "true" || text == "false") return text == "true";
  if (!type.isFloat || text.starts_with("0x")) return std::stoull(text, nullptr, 0);
  if (type.bytes == 2) return std::bit_cast<uint16_t>(_Float16(std::stod(text)));
  return type.bytes == 4 ? std::bit_cast<uint32_t>(std::stof(text)) : std::bit_cast<uint64_t>(std::stod(text));
}

void applyOption(int letter, const std::string& text, Dispatch& dispatch, std::map<Slot, std::string>& saves) {
  const std::string key = text.substr(0, text.find('='));
  const std::string value = text.substr(text.find('=') + 1);
  switch (letter) {
    case 'g': dispatch.groups = parseTriple(text, ',', 1); break;
    case 'p': dispatch.push = readFile(text); break;
    case 'a': dispatch.addresses[std::stoul(value)] = parseTriple(key, ':', 0); break;
    case 's': saves[parseTriple(key, ':', 0)] = value; break;
    case 'b':
      dispatch.buffers[parseTriple(key, ':', 0)] =
          value.starts_with("zeros:") ? std::string(std::stoul(value.substr(6)), '\0') : readFile(value);
      break;
    default:
      // As in Vulkan, a constant that the module lacks is ignored.
      if (const auto type = dispatch.interface.constants.find(std::stoul(key));
          type != dispatch.interface.constants.end()) {
        dispatch.constants[type->first] = parseConstant(value, type->second);
      }
  }
}

int run(int count, char** arguments) {
  std::vector<std::pair<int, std::string>> options;
  int letter = 0;
  while ((letter = getopt_long(count, arguments, "", kOptions, nullptr)) != -1 && letter != '?') {
    options.emplace_back(letter, optarg);
  }
  if (letter == '?' || optind + 1 != count) {
    std::fputs(kUsage, stderr);
    return 2;
  }
  Dispatch dispatch;
  const std::string module = readFile(arguments[optind]);
  dispatch.module.resize(module.size() / sizeof(uint32_t));
  std::memcpy(dispatch.module.data(), module.data(), dispatch.module.size() * sizeof(uint32_t));
  dispatch.interface = readInterface(dispatch.module);
  if (dispatch.interface.stage != VK_SHADER_STAGE_COMPUTE_BIT) throw std::runtime_error("it is not a compute shader");
  for (const auto& set : dispatch.interface.sets)
    for (const VkDescriptorSetLayoutBinding& binding : set)
      if (binding.descriptorType != VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER &&
          binding.descriptorType != VK_DESCRIPTOR_TYPE_STORAGE_BUFFER)
        throw std::runtime_error("only buffers can be bound");
  std::map<Slot, std::string> saves;
  for (const auto& [name, text] : options) applyOption(name, text, dispatch, saves);

  runOnVulkan(dispatch);
  for (const auto& [slot, path] : saves) {
    if (!dispatch.buffers.contains(slot)) throw std::runtime_error("no --buffer was given for " + path);
    if (!(std::ofstream(path, std::ios::binary) << dispatch.buffers[slot])) {
      throw std::runtime_error("cannot write " + path);
    }
  }
  return 0;
}

}  // namespace
}  // namespace wavecc::bench

int main(int count, char** arguments) {
  try {
    return wavecc::bench::run(count, arguments);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "vulkan-run: %s\n", error.what());
    return 1;
  }
}
