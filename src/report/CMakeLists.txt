find_package(nlohmann_json REQUIRED)

wavecc_layer(report USES analysis formats)
target_link_libraries(wavecc_report PRIVATE nlohmann_json::nlohmann_json)

# The page's parts become one text in the library. A script may use only those before it.
set(PAGE_SCRIPT "")
foreach(name dom list cards pressure source_pane assembly_pane code flow compare passes main)
  file(READ page/scripts/${name}.js script)
  string(APPEND PAGE_SCRIPT "${script}\n")
endforeach()
file(READ page/page.css PAGE_STYLE)
file(READ page/page.html page)
file(CONFIGURE OUTPUT page_text.inc CONTENT "R\"page(${page})page\"\n" @ONLY)
file(GLOB_RECURSE parts *.js *.css *.html)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${parts})
target_include_directories(wavecc_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# Optimising the JSON library would triple the time to compile this.
wavecc_compile_apart(-O0 page/data.cpp)
