# Each folder of src/ is a library that sees only the headers of the folders it names.

function(wavecc_add_layers)
  foreach(layer IN LISTS ARGN)
    add_subdirectory(src/${layer})
  endforeach()
endfunction()

# The include root holds one link, to the calling folder, so an include of a folder that is not used does not compile.
function(wavecc_expose_folder target name)
  set(root ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${name} SYMBOLIC)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${root}>)
endfunction()

# Makes the static library wavecc_<name> from every source file in and below the calling folder.
#   wavecc_layer(<name> [USES <layer>...] [OPTIONS <code generation option>...])
function(wavecc_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;OPTIONS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(wavecc_${name} STATIC EXCLUDE_FROM_ALL ${sources})
  wavecc_expose_folder(wavecc_${name} ${name})
  target_compile_options(wavecc_${name} PRIVATE ${layer_OPTIONS})
  string(MAKE_C_IDENTIFIER "product${layer_OPTIONS}" headers)
  wavecc_precompile(wavecc_${name} ${headers})

  foreach(used IN LISTS layer_USES)
    if(NOT TARGET wavecc_${used})
      message(FATAL_ERROR "src/${name} may not use src/${used}, which comes after it")
    endif()
    target_link_libraries(wavecc_${name} PUBLIC wavecc_${used})
  endforeach()
endfunction()

# Gives a source file WAVECC_INTERFACE_ID: a hash of the headers that the library and its plug-in must agree on.
# It covers the plug-in's sources too, so that the library's build id, and with it every cache key, changes with them.
function(wavecc_define_interface_id source)
  set(src ${PROJECT_SOURCE_DIR}/src)
  file(GLOB files ${src}/support/*.h ${src}/ir/*.def ${src}/isa/*.h ${src}/isa/opcodes/*.def
       ${src}/target/chip.h ${src}/abi/arguments.* ${src}/backend/backend.h ${src}/backend/plugin.h)
  file(GLOB_RECURSE nested ${src}/ir/*.h ${src}/llvm/*.h ${src}/llvm/*.cpp)
  list(APPEND files ${nested})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(id ${PROJECT_VERSION})
  foreach(path IN LISTS files)
    file(SHA1 ${path} digest)
    string(SHA1 id "${id}${digest}")
  endforeach()
  set_source_files_properties(${source} PROPERTIES COMPILE_DEFINITIONS WAVECC_INTERFACE_ID="${id}")
endfunction()
