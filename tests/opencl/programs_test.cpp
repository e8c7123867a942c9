// The ways to an executable: source, SPIR-V, binaries, and separate compiling and linking.
#include "frontend/input.h"
#include "frontend/process.h"
#include "opencl/session.h"

namespace wavecc::opencl {
namespace {

using testing::HasSubstr;

class Programs : public Session {
 protected:
  Ints resultOf(cl_program program, size_t count = 1) {
    cl_mem buffer = bufferOf(Ints(count));
    run(kernelOf(program), {1}, buffer);
    return contentsOf(buffer);
  }

  cl_program copyOf(cl_program program) {
    std::string binary(valueFrom<size_t>(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES), 0);
    char* place = binary.data();
    EXPECT_OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof place, static_cast<void*>(&place), nullptr));
    EXPECT_EQ(errorOfBinary(binary.substr(0, binary.size() / 2)), CL_INVALID_BINARY);
    return programOfBinary(binary);
  }

  cl_int errorOfBinary(const std::string& binary) {
    const size_t size = binary.size();
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
    return errorOf(clCreateProgramWithBinary, context, 1, &device, &size, &bytes, nullptr);
  }

  cl_program compiled(cl_program program) {
    EXPECT_OK(clCompileProgram(program, 0, nullptr, nullptr, 0, nullptr, nullptr, nullptr, nullptr)) << logOf(program);
    return program;
  }

  cl_program linked(std::vector<cl_program> inputs, const char* options = nullptr, cl_int expected = CL_SUCCESS) {
    cl_int code = CL_INVALID_VALUE;
    cl_program program =
        clLinkProgram(context, 0, nullptr, options, inputs.size(), inputs.data(), nullptr, nullptr, &code);
    EXPECT_EQ(code, expected) << logOf(program);
    return keep(clReleaseProgram, program);
  }

  cl_program_binary_type typeOf(cl_program program) {
    return valueFrom<cl_program_binary_type>(clGetProgramBuildInfo, program, device, CL_PROGRAM_BINARY_TYPE);
  }
};

TEST_F(Programs, ALogExplainsAFailureAndANewBuildMaySucceed) {
  cl_program program = programOf("kernel void test(global int* out) {\n *out = VALUE; }");
  EXPECT_EQ(clBuildProgram(program, 0, nullptr, "-frobnicate", nullptr, nullptr), CL_INVALID_BUILD_OPTIONS);
  EXPECT_THAT(logOf(program), HasSubstr("-frobnicate"));
  EXPECT_EQ(clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr), CL_BUILD_PROGRAM_FAILURE);
  EXPECT_THAT(logOf(program), HasSubstr(":2:9: error: use of undeclared identifier 'VALUE'"));
  EXPECT_EQ(errorOf(clCreateKernel, program, "test"), CL_INVALID_PROGRAM_EXECUTABLE);

  EXPECT_EQ(resultOf(built(program, "-D VALUE=6*7")), Ints{42});
  EXPECT_EQ(errorOf(clCreateKernel, program, "other"), CL_INVALID_KERNEL_NAME);
  EXPECT_EQ(clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr), CL_INVALID_OPERATION);
  EXPECT_EQ(resultOf(built(copyOf(program))), Ints{42});
}

TEST_F(Programs, ObjectsAndLibrariesLinkEvenAsBinaries) {
  cl_program header = programOf("int twice(int value);");
  const char* name = "maths/twice.h";
  cl_program main = programOf("#include \"maths/twice.h\"\nkernel void test(global int* out) { *out = twice(21); }");
  EXPECT_OK(clCompileProgram(main, 0, nullptr, nullptr, 1, &header, &name, nullptr, nullptr)) << logOf(main);
  cl_program library = linked({compiled(programOf("int twice(int value) { return 2 * value; }"))}, "-create-library");

  cl_program object = copyOf(main), archive = copyOf(library);
  EXPECT_EQ(typeOf(object), CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
  EXPECT_EQ(typeOf(archive), CL_PROGRAM_BINARY_TYPE_LIBRARY);
  cl_program whole = linked({object, archive});
  EXPECT_EQ(typeOf(whole), CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
  EXPECT_EQ(resultOf(whole), Ints{42});

  EXPECT_EQ(resultOf(linked({main, library}, "\t-cl-denorms-are-zero\n-cl-finite-math-only\n")), Ints{42});
  EXPECT_THAT(logOf(linked({main}, nullptr, CL_LINK_PROGRAM_FAILURE)), HasSubstr("twice"));
  EXPECT_EQ(errorOf(clLinkProgram, context, 0, nullptr, nullptr, 1, &header, nullptr, nullptr), CL_INVALID_OPERATION);
  EXPECT_EQ(errorOf(clLinkProgram, context, 0, nullptr, "-O9", 1, &main, nullptr, nullptr), CL_INVALID_LINKER_OPTIONS);
}

TEST_F(Programs, SpirvTakesSpecialisationConstants) {
  const frontend::Outcome assembled = frontend::runProgram({.program = frontend::findProgram("spirv-as").value(),
                                                            .arguments = {"--target-env", "spv1.1", "-", "-o", "-"},
                                                            .input = R"(
             OpCapability Addresses
             OpCapability Kernel
             OpMemoryModel Physical64 OpenCL
             OpEntryPoint Kernel %test "test"
             OpDecorate %number SpecId 3
             OpDecorate %negates SpecId 5
     %void = OpTypeVoid
     %bool = OpTypeBool
      %int = OpTypeInt 32 0
  %pointer = OpTypePointer CrossWorkgroup %int
     %type = OpTypeFunction %void %pointer
   %number = OpSpecConstant %int 7
  %negates = OpSpecConstantFalse %bool
     %test = OpFunction %void None %type
      %out = OpFunctionParameter %pointer
    %start = OpLabel
 %negative = OpSNegate %int %number
   %result = OpSelect %int %negates %negative %number
             OpStore %out %result Aligned 0
             OpReturn
             OpFunctionEnd)"});
  const std::string& module = assembled.output;
  const auto create = [&] {
    return make(clReleaseProgram, clCreateProgramWithIL, context, module.data(), module.size());
  };
  EXPECT_EQ(resultOf(built(create())), Ints{7});

  cl_program program = create();
  const int number = 12;
  const cl_uchar yes = 1;
  EXPECT_OK(clSetProgramSpecializationConstant(program, 3, 4, &number));
  EXPECT_OK(clSetProgramSpecializationConstant(program, 5, 1, &yes));
  EXPECT_EQ(clSetProgramSpecializationConstant(program, 3, 1, &yes), CL_INVALID_VALUE);
  EXPECT_EQ(clSetProgramSpecializationConstant(program, 4, 4, &number), CL_INVALID_SPEC_ID);
  EXPECT_EQ(resultOf(linked({compiled(program)})), Ints{-12});
  EXPECT_THAT(listFrom<char>(clGetProgramInfo, program, CL_PROGRAM_IL), testing::ElementsAreArray(module));
  EXPECT_EQ(errorOf(clCreateProgramWithIL, context, &module[4], module.size() - 4), CL_INVALID_VALUE);
}

TEST_F(Programs, ClangsCodeObjectIsABinaryForItsOwnChipOnly) {
  const auto binaryFor = [](const std::string& gpu) {
    return frontend::readInput(WAVECC_OBJECTS "/foreign-" + gpu + ".hsaco").bytes;
  };
  const bool isGfx1030 = textFrom(clGetDeviceInfo, device, CL_DEVICE_NAME).starts_with("gfx1030");
  cl_kernel kernel = kernelOf(built(programOfBinary(binaryFor(isGfx1030 ? "gfx1030" : "gfx1100"))), "reverse");
  cl_mem buffer = bufferOf(counting(8));
  run(kernel, {8}, buffer, Local{32}, 10);
  EXPECT_EQ(contentsOf(buffer), (Ints{17, 16, 15, 14, 13, 12, 11, 10}));
  EXPECT_EQ(textFrom(clGetKernelArgInfo, kernel, 2, CL_KERNEL_ARG_NAME), "bias");

  EXPECT_EQ(errorOfBinary(binaryFor(isGfx1030 ? "gfx1100" : "gfx1030")), CL_INVALID_BINARY);
  EXPECT_THAT(messages, HasSubstr("but the device is"));
}

TEST_F(Programs, AnObjectMayHoldOnlyData) {
  cl_program main = compiled(programOf(R"(
    extern constant int table[], tens;
    kernel void test(global int* out) { *out = table[get_global_id(0) + 2] + 10 * tens; })"));
  cl_program table = compiled(programOf("constant int table[] = {0, 1, 2};"));
  cl_program tens = compiled(programOf("constant int tens = 4;"));
  EXPECT_EQ(resultOf(linked({main, table, tens})), Ints{42});
}

TEST_F(Programs, EachSpellingOfInlineHasABodyWithoutOptimisation) {
  cl_program program = programOf(R"(
    inline int add(int value) { return value + 1; }
    __inline int twice(int value) { return 2 * value; }
    __inline__ int thrice(int value) { return 3 * value; }
    kernel void test(global int* out) { *out = thrice(twice(add(6))); })");
  EXPECT_EQ(resultOf(built(program, "-cl-opt-disable -Werror")), Ints{42});
}

TEST_F(Programs, AConversionThatWouldLoseItsSignIsRefused) {
  cl_program program = programOf("kernel void test(global int* out, char value) { *out = (convert_int)(value); }");
  EXPECT_EQ(clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr), CL_BUILD_PROGRAM_FAILURE);
  EXPECT_THAT(logOf(program), HasSubstr("must be called as the macro"));
}

}  // namespace
}  // namespace wavecc::opencl
