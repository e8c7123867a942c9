// What the command line asks for, and the commands that carry it out. docs/command.md describes each option.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "frontend/translate.h"

namespace wavecc::cli {

enum class Status : uint8_t {
  Done = 0,
  Failed = 1,  // Bad input, or a failed check.
  BadUsage = 2,
};

// A binary input says these itself, so it matters whether they were given.
struct TargetOptions {
  std::optional<std::string> gpu;  // Its wavecc_chip::name, however it was spelled.
  std::optional<uint32_t> waveSize;
  std::string backEnd = "native";  // For every input, or a list with one for each.
};

constexpr std::string_view kBothBackEnds = "both";
constexpr uint32_t kLargestWorkgroup = 1024;

struct KernelOptions {
  std::string buildOptions;  // As clBuildProgram takes them.
  std::string mathsFolder;
  uint32_t workgroupLimit = 0;
  uint32_t pointerBits = 64;
  uint64_t addressWindow = 0;
  bool library = false;
};

struct CompilerOptions {
  KernelOptions kernels;
  frontend::Options source;
  std::string entryPoint;  // This and the next are for every input, or a list with one for each.
  std::string stage;
  std::optional<std::string> stateFile;
  bool discardDemotes = false;
  bool zeroNanColours = false;
  std::vector<std::string> specialisations;
  uint32_t optimisationLevel = 2;
  uint32_t maxSgprs = 0;
  uint32_t maxVgprs = 0;
  uint32_t occupancy = 0;  // Waves on a SIMD.
  bool validate = false;
  bool noCache = false;
};

struct CompileOptions {
  std::optional<std::string> output;
  std::optional<std::string> header;
  std::optional<std::string> dependencyFile;
  bool assembly = false;
  bool printState = false;
  bool timePasses = false;
  std::string statistics;  // "table", "json", "csv" or empty.
  std::string printIr;     // "final", "all", "llvm" or empty.
};

// For disasm, check and batch --check.
struct CodeOptions {
  bool raw = false;
  bool showWords = false;
  bool strict = false;
};

struct RunOptions {
  std::vector<uint32_t> groups;
  std::vector<std::string> buffers;
  std::vector<std::string> images;
  std::vector<std::string> samplers;
  std::vector<std::string> pushConstants;
  std::vector<uint32_t> globalSize;
  std::vector<uint32_t> localSize;
  std::vector<std::string> arguments;
  std::vector<std::string> prints;
  std::vector<std::string> saves;
  std::optional<uint64_t> budget;
  bool statistics = false;
  bool compares = false;
  bool isRepeat = false;  // The second run of a comparison, which prints nothing.
};

struct BatchOptions {
  std::optional<std::string> csv;
  std::optional<std::string> dumpFolder;
  uint32_t repeat = 1;
  bool noTimes = false;
  bool check = false;
  uint32_t shard = 1;  // From 1.
  uint32_t shardCount = 1;
};

struct DiffOptions {
  std::vector<std::string> limits;  // "1%" or "VGPRs=0%".
  bool failsUnmatched = false;
  bool markdown = false;
  uint32_t top = 10;
};

struct ReportOptions {
  std::vector<std::string> gpus;  // These two stand in for those of TargetOptions.
  std::vector<uint32_t> waveSizes;
  std::optional<std::string> output;
  bool assembly = false;
  bool controlFlow = false;
  bool passes = false;
  std::string liveRegisters;  // "vgpr", "sgpr" or empty.
  std::string statistics;     // As for compile, or "rga".
};

struct Options {
  Status (*command)(const Options&) = nullptr;  // Null if the command line asked only for help or the version.
  std::vector<std::string> inputs;
  std::string input;     // The first of them.
  uint32_t threads = 0;  // Zero is one for each core.
  TargetOptions target;
  CompilerOptions compiler;
  CompileOptions compile;
  CodeOptions code;
  RunOptions run;
  BatchOptions batch;
  DiffOptions diff;
  ReportOptions report;
};

// Throws a UsageError.
Options parseCommandLine(int argumentCount, const char* const* arguments);

Status gpusCommand(const Options& options);
Status compileCommand(const Options& options);
Status disasmCommand(const Options& options);
Status checkCommand(const Options& options);
Status runCommand(const Options& options);
Status batchCommand(const Options& options);
Status diffCommand(const Options& options);
Status reportCommand(const Options& options);

}  // namespace wavecc::cli
