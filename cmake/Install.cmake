# What `cmake --install` and CPack lay down. Only the OpenCL driver's file names the prefix, so the rest may be moved.
include(CMakePackageConfigHelpers)

set(packaging ${PROJECT_SOURCE_DIR}/packaging)
set(generated ${PROJECT_BINARY_DIR}/packaging)

# Sets <variable> to the path from one installed folder to another.
function(wavecc_installed_path variable from to)
  cmake_path(ABSOLUTE_PATH from BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
  cmake_path(ABSOLUTE_PATH to BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
  cmake_path(RELATIVE_PATH to BASE_DIRECTORY ${from} OUTPUT_VARIABLE path)
  set(${variable} ${path} PARENT_SCOPE)
endfunction()

install(TARGETS wavecc_shared wavecc_header EXPORT wavecc)
install(DIRECTORY include/wavecc TYPE INCLUDE)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN CMakeLists.txt EXCLUDE)
if(TARGET wavecc_llvm_plugin)
  install(TARGETS wavecc_llvm_plugin LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()

set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/wavecc)
write_basic_package_version_file(${generated}/wavecc-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT wavecc NAMESPACE wavecc:: FILE Targets.cmake DESTINATION ${cmake_folder})
install(FILES ${packaging}/wavecc-config.cmake ${generated}/wavecc-config-version.cmake cmake/Shaders.cmake
        DESTINATION ${cmake_folder})

wavecc_installed_path(path_to_headers ${CMAKE_INSTALL_LIBDIR} ${CMAKE_INSTALL_INCLUDEDIR})
configure_file(${packaging}/wavecc.pc.in ${generated}/wavecc.pc @ONLY)
install(FILES ${generated}/wavecc.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(NOT WAVECC_TOOLS)
  return()
endif()

wavecc_installed_path(path_to_libraries ${CMAKE_INSTALL_BINDIR} ${CMAKE_INSTALL_LIBDIR})
set_target_properties(wavecc_command PROPERTIES INSTALL_RPATH $ORIGIN/${path_to_libraries})
install(TARGETS wavecc_command EXPORT wavecc)
install(TARGETS wavecc_command_module wavecc_vulkan wavecc_opencl LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})

set(manifest_folder ${CMAKE_INSTALL_DATADIR}/vulkan/icd.d)
wavecc_installed_path(path_to_libraries ${manifest_folder} ${CMAKE_INSTALL_LIBDIR})
configure_file(src/drivers/vulkan/wavecc_icd.json.in ${generated}/wavecc_icd.json @ONLY)
install(FILES ${generated}/wavecc_icd.json DESTINATION ${manifest_folder})
configure_file(${packaging}/opencl_icd.cmake.in ${generated}/opencl_icd.cmake @ONLY)
install(SCRIPT ${generated}/opencl_icd.cmake)

find_package(Python3 REQUIRED)
add_custom_command(
  OUTPUT ${generated}/wavecc.1
  COMMAND Python3::Interpreter ${packaging}/man_page.py $<TARGET_FILE:wavecc_command> ${generated}/wavecc.1
  DEPENDS wavecc_command ${packaging}/man_page.py
  VERBATIM)
add_custom_target(wavecc_man_page ALL DEPENDS ${generated}/wavecc.1)
install(FILES ${generated}/wavecc.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${packaging}/completion.sh DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME wavecc)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The wavecc maintainers")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${packaging}/conffiles)
  # These are run or read, not linked, so dpkg cannot see them.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-22, glslang-tools, libclc-15, spirv-tools")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libvulkan1, ocl-icd-libopencl1")
  set(CPACK_PACKAGE_DESCRIPTION "The wavecc command, the C library, and Vulkan and OpenCL drivers on an emulator.")
  include(CPack)
endif()
