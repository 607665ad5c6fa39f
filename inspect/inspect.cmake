# The commands that look at a finished program or its reports, and the QEMU plugin that times it.
set(DECODERS armdisassembler hexagondisassembler)
llvm_config(METER_LIBRARIES --link-static --libfiles ${DECODERS})
llvm_config(INSPECT_LIBRARIES --link-static --libfiles ${DECODERS} debuginfodwarf object demangle)

add_library(lindy-meter MODULE inspect/meter/meter.cpp)
target_link_libraries(lindy-meter ${METER_LIBRARIES} z zstd)
target_link_options(lindy-meter PRIVATE LINKER:-z,nodelete,--exclude-libs=ALL -fno-sanitize=all)
target_compile_options(lindy-meter PRIVATE -fno-sanitize=all) # QEMU has no sanitizer's run-time library
set_target_properties(lindy-meter PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET default LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

file(GLOB INSPECT_SOURCES CONFIGURE_DEPENDS inspect/*.c inspect/*.cpp)
add_library(lindy_inspect STATIC ${INSPECT_SOURCES})
target_link_libraries(lindy_inspect lindy_core ${INSPECT_LIBRARIES} z zstd)
foreach(name profile report stack)
  file(GLOB own CONFIGURE_DEPENDS inspect/${name}/*.c)
  add_executable(lindy-${name} ${own})
  target_link_libraries(lindy-${name} lindy_inspect)
endforeach()
add_dependencies(lindy-profile lindy-meter)
