// Builds, compiles and links programs. Each runs to its end, and then calls the application back.
#include <functional>

#include "drivers/opencl/api/entry_point.h"
#include "drivers/opencl/programs/toolchain.h"
#include "support/diagnostic.h"

namespace wavecc::opencl {
namespace {

using Listener = void (*)(cl_program, void*);

struct Errors {
  cl_int badOptions;
  cl_int failure;
};

constexpr Errors kBuildErrors = {CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE};
constexpr Errors kCompileErrors = {CL_INVALID_COMPILER_OPTIONS, CL_COMPILE_PROGRAM_FAILURE};

// A link that fails still gives a program, for its log.
struct Linked {
  cl_program program;
  cl_int code;
};

cl_program deliver(const Linked& linked, cl_int* code) {
  if (code) *code = linked.code;
  return linked.program;
}

// `step` starts from a copy of the last product, and runs with no lock held. It sets the error that an Error stands
// for.
cl_int attempt(Program& program, const char* options, const std::function<void(Product&, cl_int&)>& step) {
  std::unique_lock lock(program.mutex);
  require(program.status != CL_BUILD_IN_PROGRESS && program.kernelCount == 0, CL_INVALID_OPERATION);
  Product product = program.form == Program::Form::Binary ? program.product : Product();
  if (program.form == Program::Form::Intermediate) product.unit = Unit{.modules = {program.specialised}};
  product.log.clear();
  program.options = options ? options : "";
  program.status = CL_BUILD_IN_PROGRESS;
  lock.unlock();

  cl_int code = CL_SUCCESS;
  try {
    step(product, code);
  } catch (const Error& error) {
    product.log += std::string("error: ") + error.what() + '\n';
  } catch (...) {
    code = codeOfException();
  }

  lock.lock();
  program.status = code == CL_SUCCESS ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
  if (code != CL_SUCCESS && program.form != Program::Form::Binary) product = {.log = std::move(product.log)};
  program.product = std::move(product);
  return code;
}

void finishLinking(Program& program, Product& product, cl_int& code) {
  if (product.unit) product.executable = makeExecutable(program.context->device, *product.unit, product.log);
  if (!product.executable) return;
  product.unit.reset();
  code = CL_SUCCESS;
}

void translate(Program& program, const char* text, const std::vector<frontend::Input>& headers, Errors errors,
               Product& product, cl_int& code) {
  code = errors.badOptions;
  const frontend::BuildOptions options = frontend::parseBuildOptions(text ? text : "");
  code = errors.failure;
  if (program.form == Program::Form::Intermediate) product.unit->flags = flagsOf(options);
  if (program.form == Program::Form::Source)
    product.unit = compileSource(program.context->device,
                                 {.text = program.input, .headers = headers, .options = options}, product.log);
}

void checkCall(cl_uint count, const cl_device_id* devices, Listener listener, const void* user) {
  require(listener || !user);
  checkDevices(count, devices);
}

void conclude(Program& program, cl_int code, Listener listener, void* user) {
  if (listener) listener(program.handle(), user);
  require(code == CL_SUCCESS, code);
}

void build(Program& program, cl_uint count, const cl_device_id* devices, const char* options, Listener listener,
           void* user) {
  checkCall(count, devices, listener, user);
  require(program.form != Program::Form::Linked, CL_INVALID_OPERATION);
  const cl_int result = attempt(program, options, [&](Product& product, cl_int& code) {
    translate(program, options, {}, kBuildErrors, product, code);
    finishLinking(program, product, code);
  });
  conclude(program, result, listener, user);
}

void compile(Program& program, cl_uint count, const cl_device_id* devices, const char* options, cl_uint headerCount,
             const cl_program* headerPrograms, const char** headerNames, Listener listener, void* user) {
  checkCall(count, devices, listener, user);
  require(program.form == Program::Form::Source || program.form == Program::Form::Intermediate, CL_INVALID_OPERATION);
  listOf(headerCount, headerPrograms);
  std::vector<frontend::Input> headers;
  for (const char*& name : listOf(headerCount, headerNames)) {
    const Program& header = Program::from(headerPrograms[&name - headerNames]);
    require(name && header.form == Program::Form::Source);
    // The first of a name counts.
    if (!std::ranges::count(headers, name, &frontend::Input::path)) headers.push_back({name, header.input});
  }
  const cl_int result = attempt(program, options, [&](Product& product, cl_int& code) {
    translate(program, options, headers, kCompileErrors, product, code);
    if (product.unit) code = CL_SUCCESS;
  });
  conclude(program, result, listener, user);
}

Unit unitOf(Program& program) {
  const std::scoped_lock lock(program.mutex);
  require(program.status != CL_BUILD_IN_PROGRESS && program.product.unit, CL_INVALID_OPERATION);
  return *program.product.unit;
}

LinkOptions checkedLinkOptions(const char* text) {
  try {
    return parseLinkOptions(text ? text : "");
  } catch (const Error&) {
    throw Failure{CL_INVALID_LINKER_OPTIONS};
  }
}

Linked link(Context& context, cl_uint count, const cl_device_id* devices, const char* text, cl_uint inputCount,
            const cl_program* inputs, Listener listener, void* user) {
  checkCall(count, devices, listener, user);
  require(inputCount > 0);
  std::vector<Unit> units;
  for (cl_program input : listOf(inputCount, inputs)) units.push_back(unitOf(Program::from(input)));
  const LinkOptions options = checkedLinkOptions(text);

  const Ref<Program> program = Program::create(context, Program::Form::Linked);
  const cl_int result = attempt(*program, text, [&](Product& product, cl_int& code) {
    product.unit = merge(units, options);
    if (options.makesLibrary) return;
    code = CL_LINK_PROGRAM_FAILURE;
    finishLinking(*program, product, code);
  });
  const Linked linked = {program->give(), result};
  if (listener) listener(linked.program, user);
  return linked;
}

}  // namespace

void addBuildEntries(Table& table) {
  table.clBuildProgram = Entry<build>::call;
  table.clCompileProgram = Entry<compile>::call;
  table.clLinkProgram = Entry<link>::call;
}

}  // namespace wavecc::opencl
