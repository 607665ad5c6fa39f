# Builds for Hexagon with lindy-cc: cmake --toolchain hexagon.cmake
# There is no C library, and the host's headers are kept out.
# A program brings its own _start, and Lindy's run-time library has memcpy and its like.
set(LINDY_CPU hexagonv67 CACHE STRING "hexagonv5 to hexagonv81")
set(LINDY_HVX OFF CACHE BOOL "Use the vector unit, in its 128-byte mode")
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES LINDY_CPU LINDY_HVX)

set(CMAKE_SYSTEM_PROCESSOR hexagon)
set(CMAKE_EXE_LINKER_FLAGS_INIT "-nostdlib -static")
set(LINDY_TARGET_FLAGS --target=hexagon-unknown-elf -mcpu=${LINDY_CPU} -G0 -fno-pic -nostdlibinc)
if(LINDY_HVX)
  list(APPEND LINDY_TARGET_FLAGS -mhvx -mhvx-length=128b)
endif()
include("${CMAKE_CURRENT_LIST_DIR}/common.cmake")
