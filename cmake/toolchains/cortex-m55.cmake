# Builds for Armv8.1-M with lindy-cc: cmake --toolchain cortex-m55.cmake
set(LINDY_CPU cortex-m55 CACHE STRING "clang's -mcpu, such as cortex-m85 or cortex-m55+nomve")
set(LINDY_FLOAT_ABI hard CACHE STRING "hard, softfp or soft")
set(LINDY_LINKER lld CACHE STRING "lld, or bfd for GNU ld")
set(LINDY_PICOLIBC ON CACHE BOOL "Use picolibc, libgcc and libstdc++ from the arm-none-eabi packages")
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES LINDY_CPU LINDY_FLOAT_ABI LINDY_PICOLIBC)

set(CMAKE_SYSTEM_PROCESSOR arm)
set(CMAKE_EXE_LINKER_FLAGS_INIT -fuse-ld=${LINDY_LINKER})
set(LINDY_TARGET_FLAGS --target=arm-none-eabi -mcpu=${LINDY_CPU} -mfloat-abi=${LINDY_FLOAT_ABI})
if(LINDY_PICOLIBC)
  list(APPEND LINDY_TARGET_FLAGS --specs=picolibc.specs)
endif()
include("${CMAKE_CURRENT_LIST_DIR}/common.cmake")
