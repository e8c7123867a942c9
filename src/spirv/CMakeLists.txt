wavecc_layer(spirv USES support ir)
# For the layouts of a kernel's images, samplers and printf buffer.
target_link_libraries(wavecc_spirv PRIVATE wavecc_header wavecc_target)

find_path(SPIRV_HEADERS_DIR spirv/unified1/spirv.hpp11 REQUIRED)
target_include_directories(wavecc_spirv SYSTEM PRIVATE ${SPIRV_HEADERS_DIR})

# Diagnostics name enumerants, but the headers have no strings. This makes a text of "name=value," for each enumeration.
file(READ ${SPIRV_HEADERS_DIR}/spirv/unified1/spirv.hpp11 core)
file(READ ${SPIRV_HEADERS_DIR}/spirv/unified1/GLSL.std.450.h glsl)
set(names "")
foreach(enumeration Op Capability AddressingModel ExecutionModel ExecutionMode StorageClass BuiltIn Scope GroupOperation
                    GLSLstd450)
  string(REGEX MATCH "enum (class )?${enumeration} [^{]*{[^}]*}" body "${core}${glsl}")
  string(REGEX MATCHALL "[A-Za-z0-9_]+ = [0-9]+," rows "${body}")
  string(REGEX REPLACE "[ ;]|GLSLstd450" "" rows "${rows}")
  string(APPEND names "constexpr std::string_view k${enumeration}Names = \",${rows}\";\n")
endforeach()
file(CONFIGURE OUTPUT generated/enumerant_names.inc CONTENT "${names}")
target_include_directories(wavecc_spirv SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
