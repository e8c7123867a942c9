# Compiles a pipeline, or a program of kernels, into the header <name>.h for <target>. docs/building.md has the manual.
#   wavecc_add_shader(<target> <name> SOURCES <file>... GPU <gpu> [WAVE <32|64>] [STATE <file>] [DEFINES <macro>...]
#                     [INCLUDE_DIRECTORIES <folder>...] [OPTIONS <option of wavecc compile>...])
cmake_policy(VERSION 3.21)

function(wavecc_add_shader target name)
  cmake_parse_arguments(PARSE_ARGV 2 shader "" "GPU;WAVE;STATE" "SOURCES;DEFINES;INCLUDE_DIRECTORIES;OPTIONS")
  if(NOT shader_SOURCES OR NOT shader_GPU OR shader_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "wavecc_add_shader takes a target and a name, and needs SOURCES and GPU")
  endif()
  if(NOT TARGET wavecc::command)
    message(FATAL_ERROR "wavecc_add_shader needs the wavecc command, which WAVECC_TOOLS=OFF has left out")
  endif()

  foreach(kind SOURCES STATE INCLUDE_DIRECTORIES)
    list(TRANSFORM shader_${kind} PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ REGEX "^[^/$]")
  endforeach()
  set(inputs ${shader_SOURCES} ${shader_STATE})
  list(TRANSFORM shader_WAVE PREPEND --wave=)
  list(TRANSFORM shader_STATE PREPEND --state=)
  list(TRANSFORM shader_DEFINES PREPEND -D)
  list(TRANSFORM shader_INCLUDE_DIRECTORIES PREPEND -I)

  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}-shaders)
  set(header ${folder}/${name}.h)
  add_custom_command(
    OUTPUT ${header}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
    COMMAND wavecc::command compile ${shader_SOURCES} --gpu ${shader_GPU} ${shader_WAVE} ${shader_STATE}
            ${shader_DEFINES} ${shader_INCLUDE_DIRECTORIES} ${shader_OPTIONS} --no-cache --header ${header}
            --depfile ${header}.d
    DEPENDS ${inputs} $<TARGET_FILE:wavecc::command> $<TARGET_FILE:wavecc::wavecc>
    DEPFILE ${header}.d
    COMMENT "Compiling the shader ${name} for ${shader_GPU}"
    VERBATIM)
  # A target of its own lets <target> be from another folder.
  add_custom_target(${target}-shader-${name} DEPENDS ${header})
  add_dependencies(${target} ${target}-shader-${name})
  target_include_directories(${target} PRIVATE ${folder} $<TARGET_PROPERTY:wavecc::headers,INTERFACE_INCLUDE_DIRECTORIES>)
endfunction()
