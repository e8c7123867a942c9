// The grammar of the command line. CLI11 is slow to compile, so only this file includes option_list.h.
#include <unistd.h>

#include "cli/failure.h"
#include "cli/line/option_list.h"
#include "cli/line/scalar.h"
#include "cli/module/module.h"
#include "cli/options.h"
#include "cli/output.h"
#include "support/nearest.h"
#include "support/text.h"
#include "wavecc/wavecc.h"

namespace wavecc::cli {
namespace {

constexpr uint32_t kMostRegisters = 256;
constexpr uint32_t kMostThreads = 1024;
constexpr uint32_t kMostRepeats = 1'000'000;

// An option that may come many times, with one value each time.
void addList(OptionList& command, std::string_view name, std::vector<std::string>& values, const std::string& form,
             std::string_view help) {
  command.addOption(name, values, help)->allow_extra_args(false)->type_name(form);
}

void addExtent(OptionList& command, std::string_view name, std::vector<uint32_t>& values, std::string_view help) {
  command.addOption(name, values, help)
      ->allow_extra_args(false)
      ->delimiter(',')
      ->check(CLI::Range(1U, UINT32_MAX).description(""))
      ->type_name("X[,Y[,Z]]");
}

void addThreads(OptionList& command, Options& options) {
  command.addOption("-j,--jobs", options.threads, "Threads to use (default: one for each core)")
      ->check(CLI::Range(1U, kMostThreads).description(""));
}

std::string nearestChip(const std::string& name) {
  NearestName nearest(name);
  wavecc_chip chip{.size = sizeof chip};
  for (uint32_t index = 0; wavecc_get_chip(index, &chip) == WAVECC_OK; ++index)
    nearest.considerList(chip.name).considerList(chip.code_name).considerList(chip.products);
  return nearest.hint();
}

std::string chipCalled(const std::string& name) {
  wavecc_chip chip{.size = sizeof chip};
  if (wavecc_find_chip(name.c_str(), &chip) == WAVECC_OK) return chip.name;
  if (name.find(',') != std::string::npos) failUsage("--gpu takes one name here; only report takes several");
  failUsage("the GPU '{}' is unknown or not supported{}; 'wavecc gpus' lists those that are", name, nearestChip(name));
}

void addOneTarget(OptionList& command, TargetOptions& target) {
  const auto setGpu = [&target](const std::string& name) { target.gpu = chipCalled(name); };
  command.addFunction("--gpu", setGpu, "A chip, code name or product (default: gfx1030)");
  command.addOption("--wave", target.waveSize, "Lanes in a wave (default: 64, and 32 for kernels)")
      ->check(CLI::IsMember({32, 64}));
}

void addSeveralTargets(OptionList& command, ReportOptions& report) {
  command.addOption("--gpu", report.gpus, "Chips, code names or products (default: gfx1030)")
      ->allow_extra_args(false)
      ->delimiter(',')
      ->transform(chipCalled)
      ->type_name("NAME[,NAME...]");
  command.addOption("--wave", report.waveSizes, "Lanes in a wave, or 32,64 (default: 64, and 32 for kernels)")
      ->allow_extra_args(false)
      ->delimiter(',')
      ->check(CLI::IsMember({32, 64}));
}

void addBackEnd(OptionList& command, TargetOptions& target) {
  const auto setBackEnd = [&target](const std::string& names) {
    const std::string list = names + ',';
    for (std::string_view rest = list; names != kBothBackEnds && !rest.empty();)
      if (const std::string_view name = popUntil(rest, ','); name != "native" && name != "llvm")
        failUsage("there is no back end '{}'; there are 'native' and 'llvm'", name);
    target.backEnd = names;
  };
  command
      .addFunction("--backend", setBackEnd,
                   "native or llvm; llvm,native for two inputs. run and report compare with 'both'")
      ->type_name("NAME");
}

void addCompilerOptions(OptionList& command, CompilerOptions& compiler) {
  command.addOption("--entry", compiler.entryPoint,
                    "The entry point or kernel, where there are several; A,B for two inputs");
  command.addOption("--stage", compiler.stage,
                    "The stage of GLSL or HLSL whose name lacks it; vert,frag for two inputs");
  addList(command, "--spec", compiler.specialisations, "ID=VALUE", "Set a specialisation constant, by id or name");
  addList(command, "-D", compiler.source.defines, "NAME[=VALUE]", "Define a macro");
  addList(command, "-I", compiler.source.includeFolders, "FOLDER", "Look there for #include");
  command.addOption("-O", compiler.optimisationLevel, "-O0 turns optimisation off")->check(CLI::Range(0, 3));
  command.addOption("--max-sgprs", compiler.maxSgprs, "Spill rather than use more SGPRs")
      ->check(CLI::Range(uint32_t{WAVECC_FEWEST_SGPRS}, kMostRegisters));
  command.addOption("--max-vgprs", compiler.maxVgprs, "Spill rather than use more VGPRs")
      ->check(CLI::Range(uint32_t{WAVECC_FEWEST_VGPRS}, kMostRegisters));
  command.addOption("--occupancy", compiler.occupancy, "Spill rather than have fewer waves on a SIMD")
      ->check(CLI::Range(1U, kMostRegisters).description(""))
      ->type_name("WAVES");
  command.addFlag("--validate", compiler.validate, "Check the compiler's work after each pass");
  command.addFlag("--no-cache", compiler.noCache, "Leave the disk cache alone, as WAVECC_NO_CACHE=1 does");
  command.addOption("--state", compiler.stateFile, "The layout and graphics state (default: inferred)")
      ->type_name("FILE.json");
  command.addFlag("--discard-demotes", compiler.discardDemotes, "Keep discarded lanes as helpers, for derivatives");
  command.addFlag("--zero-nan-colours", compiler.zeroNanColours, "Write zero for a colour that is NaN");
}

void addKernelOptions(OptionList& command, KernelOptions& kernels) {
  command.addOption("--cl-options", kernels.buildOptions, "Kernels: OpenCL's build options, such as -cl-std=CL2.0");
  command.addFlag("--library", kernels.library, "Kernels: those whose names start with _ are private");
  command.addOption("--max-workgroup", kernels.workgroupLimit, "Kernels: the most work-items in one (default: 256)")
      ->check(CLI::Range(1U, kLargestWorkgroup));
  command.addOption("--pointer-bits", kernels.pointerBits, "Kernels: for OpenCL C (default: 64)")
      ->check(CLI::IsMember({32, 64}));
  command.addOption("--address-window", kernels.addressWindow, "Kernels: what 32-bit pointers are offsets from");
  command.addOption("--libclc", kernels.mathsFolder, "Kernels: where libclc's SPIR-V lies")->type_name("FOLDER");
}

void addCompileOptions(OptionList& command, Options& options) {
  CompileOptions& compile = options.compile;
  command.addOption("-o,--output", compile.output, "Write the container or code object, or with -S the assembly")
      ->type_name("FILE");
  command.addOption("--header", compile.header, "Write a C header that embeds the code and describes it")
      ->type_name("FILE");
  command
      .addOption("--depfile", compile.dependencyFile, "Write a rule for Make or Ninja, with the files that were read")
      ->type_name("FILE");
  command.addFlag("-S", compile.assembly, "Give assembly that llvm-mc accepts");
  command.addFlag("--stats{table}", compile.statistics, "Print statistics; also --stats=json and --stats=csv")
      ->check(CLI::IsMember({"table", "json", "csv"}));
  command.addFlag("--time-passes", compile.timePasses, "Tell on standard error what each pass took");
  command.addFlag("--print-state", compile.printState,
                  "Print the layout and state that were used, as --state takes them");
  command
      .addFlag("--print-ir{final}", compile.printIr,
               "Print the IR; =all does so after each pass, and =llvm prints LLVM's")
      ->check(CLI::IsMember({"final", "all", "llvm"}));
}

void addRaw(OptionList& command, Options& options) {
  command.addFlag("--raw", options.code.raw, "The file is bare code words")->needs("--gpu");
}

CLI::Option* addStrict(OptionList& command, Options& options) {
  return command.addFlag("--strict", options.code.strict, "Also check what only one of ACO and LLVM guards against");
}

void addCheckOptions(OptionList& command, Options& options) {
  addRaw(command, options);
  addStrict(command, options);
}

void addDisasmOptions(OptionList& command, Options& options) {
  addRaw(command, options);
  command.addFlag("--words", options.code.showWords, "Show each instruction's offset and encoding");
}

void addRunOptions(OptionList& command, Options& options) {
  RunOptions& run = options.run;
  addExtent(command, "--groups", run.groups, "Shaders: workgroups to run (default: 1)");
  addList(command, "--buffer", run.buffers, "BUFFER=DATA", "Shaders: make a buffer");
  addList(command, "--image", run.images, "BUFFER=IMAGE", "Shaders: make an image, or a texel buffer from FORMAT:DATA");
  addList(command, "--sampler", run.samplers, "BUFFER=WORDS", "Shaders: set a sampler (default: nearest,repeat)");
  addList(command, "--push", run.pushConstants, "DATA", "Shaders: add DATA, or address:BUFFER, to the push constants");
  addExtent(command, "--global", run.globalSize, "Kernels: work-items in all");
  addExtent(command, "--local", run.localSize, "Kernels: work-items in a workgroup");
  addList(command, "--arg", run.arguments, "DATA", "Kernels: the next argument; local:BYTES for a __local pointer");
  addList(command, "--print", run.prints, "BUFFER=TYPE", "Print a buffer afterwards, a value to a line");
  addList(command, "--save", run.saves, "BUFFER=FILE", "Write a buffer or an image to a file afterwards");
  command.addOption("--budget", run.budget, "Instructions that a workgroup may run before it counts as endless")
      ->check(CLI::Range(int64_t{1}, INT64_MAX).description(""));
  command.addFlag("--stats", run.statistics, "Tell on standard error how many instructions ran");
  addThreads(command, options);
  command.setFooter(
      "BUFFER is SET:BINDING or SET:BINDING:ELEMENT, a name for one that is not bound, or a kernel argument's index.\n"
      "DATA is a file, zeros:BYTES or TYPE:VALUE,VALUE,...\n"
      "IMAGE is FILE.png, FORMAT:FILE.png or, for a blank one, FORMAT:SIZE such as rgba8unorm:64x64.\n"
      "TYPE is i8, i16, i32, i64, the same with u (unsigned) or x (hexadecimal), f16, f32 or f64.");
}

void addBatchOptions(OptionList& command, Options& options) {
  BatchOptions& batch = options.batch;
  command.addOption("--csv", batch.csv, "Write the statistics there, and not to standard output")->type_name("FILE");
  command.addOption("--repeat", batch.repeat, "Timed compiles, of which the fastest counts (default: 1)")
      ->check(CLI::Range(0U, kMostRepeats).description(""));
  const auto dropTimes = [&batch] {
    batch.noTimes = true;
    batch.repeat = 0;
  };
  command.addFlagFunction("--no-times", dropTimes, "Leave out the times, so that every run writes the same file")
      ->excludes("--repeat");
  command.addFlag("--check", batch.check, "Look for hazards and missing waits in each result");
  addStrict(command, options)->needs("--check");
  command.addOption("--dump", batch.dumpFolder, "Write each result's assembly and code words there")
      ->type_name("FOLDER");
  const auto setShard = [&batch](const std::string& text) {
    std::string_view count = text;
    const uint64_t index = parseCount(popUntil(count, '/')).value_or(0);
    const uint64_t shards = parseCount(count).value_or(0);
    if (index == 0 || index > shards || shards > UINT32_MAX)
      failUsage("--shard takes I/N, with I from 1 to N, and not '{}'", text);
    batch.shard = uint32_t(index);
    batch.shardCount = uint32_t(shards);
  };
  command.addFunction("--shard", setShard, "Compile only part I of N, counting from 1")->type_name("I/N");
  addThreads(command, options);
}

void addDiffOptions(OptionList& command, Options& options) {
  DiffOptions& diff = options.diff;
  addList(command, "--fail-above", diff.limits, "[STATISTIC=]N%",
          "Fail if a shader's instructions, VGPRs, spills or cycles, or that statistic, get worse by more");
  command.addFlag("--fail-unmatched", diff.failsUnmatched, "Fail if a shader was added or removed");
  command.addFlag("--markdown", diff.markdown, "Write Markdown, as for a pull request");
  command.addOption("--top", diff.top, "The most entries in each list (default: 10)");
}

void addReportOptions(OptionList& command, Options& options) {
  ReportOptions& report = options.report;
  addRaw(command, options);
  command.addOption("-o,--output", report.output, "Write an HTML page, or else the text that is asked for")
      ->type_name("FILE");
  command.addFlag("--passes", report.passes, "Put the IR after each pass in the page");
  command.addFlag("-S", report.assembly, "List the assembly with its source lines, live registers and cycles");
  command.addFlag("--live{vgpr}", report.liveRegisters, "List the live VGPRs at each instruction; also --live=sgpr")
      ->check(CLI::IsMember({"vgpr", "sgpr"}));
  command.addFlag("--cfg", report.controlFlow, "Give the control-flow graph, for Graphviz");
  command.addFlag("--stats{table}", report.statistics, "Print statistics; also --stats=json, =csv and =rga")
      ->check(CLI::IsMember({"table", "json", "csv", "rga"}));
}

struct Command {
  const char* name;
  const char* summary;
  Status (*run)(const Options&);
  void (*addOwnOptions)(OptionList&, Options&);
  const char* input;  // Null if it takes none.
  bool compiles = true;
  bool hasSeveralTargets = false;
};

constexpr const char* kAnyCode = "A shader, a shader container or an AMDHSA code object";

constexpr Command kCommands[] = {
    {"gpus", "List the GPUs that wavecc knows", gpusCommand, nullptr, nullptr},
    {"compile", "Compile a shader, a pipeline or kernels", compileCommand, addCompileOptions,
     "SPIR-V, SPIR-V text, GLSL, HLSL or IR text, for each stage; or OpenCL C"},
    {"report", "Show what costs a shader its registers, waves and cycles", load<Loaded::Report>, addReportOptions,
     "The stages of a pipeline, versions of one stage, kernels, or files of machine code", true, true},
    {"disasm", "Print machine code as assembly", load<Loaded::Disasm>, addDisasmOptions, kAnyCode},
    {"check", "Find hazards and missing waits in machine code", load<Loaded::Check>, addCheckOptions, kAnyCode},
    {"run", "Run a shader or kernel on the emulator", load<Loaded::Run>, addRunOptions, kAnyCode},
    {"batch", "Compile many shaders and gather statistics", load<Loaded::Batch>, addBatchOptions,
     "A manifest, a folder, or shaders and Fossilize archives"},
    {"diff", "Compare statistics, and hold them to a budget", load<Loaded::Diff>, addDiffOptions,
     "The old CSV, and then the new one or its parts. A folder stands for those in it", false},
};

void addCommand(CLI::App& app, const Command& row, Options& options, std::optional<OptionList::Words> line = {}) {
  CLI::App& subcommand = *app.add_subcommand(row.name, row.summary);
  subcommand.callback([&] { options.command = row.run; });
  if (!row.input) return;
  subcommand.add_option("input", options.inputs, row.input)->required()->type_name("");
  OptionList command(subcommand, line);
  if (row.compiles) {
    row.hasSeveralTargets ? addSeveralTargets(command, options.report) : addOneTarget(command, options.target);
    addBackEnd(command, options.target);
    addCompilerOptions(command, options.compiler);
    addKernelOptions(command, options.compiler.kernels);
  }
  row.addOwnOptions(command, options);
}

// A misspelt word explains any other fault in the line, so it is reported first.
void refuseUnknownWords(const CLI::App& app) {
  const CLI::App& command = app.get_subcommands().empty() ? app : *app.get_subcommands()[0];
  const std::vector<std::string> unknown = app.remaining(true);
  if (unknown.empty() || unknown[0] == "--") return;
  const std::string word = unknown[0].substr(0, unknown[0].find('='));
  NearestName nearest(word);
  if (!word.starts_with('-')) {
    if (&command != &app) return;
    for (const Command& row : kCommands) nearest.consider(row.name);
    failUsage("there is no command '{}'{}; --help lists them", word, nearest.hint());
  }
  if (!app.remaining().empty() && &command != &app) failUsage("{} must come after the command", word);
  for (const CLI::Option* option : command.get_options())
    for (const std::string& name : option->get_lnames()) nearest.consider("--" + name);
  failUsage("{} has no option {}{}; --help lists those that it has", command.get_name(), word, nearest.hint());
}

// A value that may be left out must follow an `=`. After a space, it would count as an input.
void refuseDetachedValues(OptionList::Words line) {
  constexpr std::string_view kOptions[] = {"--stats", "--live", "--print-ir"};
  constexpr std::string_view kValues[] = {"table", "json", "csv", "rga", "vgpr", "sgpr", "final", "all", "llvm"};
  for (size_t i = 1; i < line.size(); ++i)
    if (std::ranges::count(kOptions, line[i - 1]) && std::ranges::count(kValues, line[i]) && access(line[i], F_OK) != 0)
      failUsage("write {}={}, with no space", line[i - 1], line[i]);
}

// Builds run `compile` once for each shader. Nothing, if the line asks for help or has a fault.
std::optional<Options> parseQuickly(const Command& row, OptionList::Words line) {
  Options options;
  CLI::App app;
  app.require_subcommand(0, 1);
  addCommand(app, row, options, line);
  try {
    app.parse(int(line.size()), line.data());
  } catch (const CLI::ParseError&) {
    return std::nullopt;
  }
  return options;
}

// `named` is the only command that the line can be for, if it is not null.
Options parseInFull(const Command* named, OptionList::Words line) {
  Options options;
  CLI::App app("wavecc compiles shaders to machine code for AMD GPUs, and runs them on an emulator.", "wavecc");
  app.set_version_flag("--version", std::string("wavecc ") + wavecc_version());
  app.require_subcommand(0, 1);
  for (const Command& row : kCommands)
    if (!named || named == &row) addCommand(app, row, options);

  try {
    app.parse(int(line.size()), line.data());
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    printResult(text.str());
    return {};
  } catch (const CLI::ParseError& error) {
    refuseUnknownWords(app);
    failUsage("{}; --help lists the commands and their options", error.what());
  }
  if (!options.command) failUsage("a command is needed\n\n{}", app.help());
  return options;
}

}  // namespace

Options parseCommandLine(int argumentCount, const char* const* arguments) {
  const OptionList::Words line(arguments, argumentCount);
  if (line.size() > 1 && std::string_view(line[1]) == "help") {
    std::vector<const char*> request = {line[0], "--help"};
    request.insert(request.begin() + 1, line.begin() + 2, line.end());
    return parseInFull(nullptr, request);
  }
  refuseDetachedValues(line);
  const auto* named = std::ranges::find(kCommands, std::string_view(line.size() > 1 ? line[1] : ""), &Command::name);
  if (named == std::end(kCommands)) named = nullptr;
  std::optional<Options> options = named && named->run == compileCommand ? parseQuickly(*named, line) : std::nullopt;
  if (!options) options = parseInFull(named, line);
  if (const uint64_t window = options->compiler.kernels.addressWindow; uint32_t(window) != 0)
    failUsage("--address-window takes a multiple of 4 GiB, and not {:#x}", window);
  if (!options->inputs.empty()) options->input = options->inputs[0];
  return *std::move(options);
}

}  // namespace wavecc::cli
