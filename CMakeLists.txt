cmake_minimum_required(VERSION 3.21)

# The MC bridge declares private symbols of LLVM, so the major version is pinned.
set(LLVM_MAJOR 22)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR AND NOT CMAKE_C_COMPILER AND NOT DEFINED ENV{CC})
  set(CMAKE_C_COMPILER clang-${LLVM_MAJOR})
  set(CMAKE_CXX_COMPILER clang++-${LLVM_MAJOR})
endif()
project(lindy VERSION 0.1.0 LANGUAGES C CXX DESCRIPTION "A code generator for Hexagon and Armv8.1-M")
include(CheckLinkerFlag)
include(GNUInstallDirs)

set(LINDY_TARGETS hexagon thumb CACHE STRING "The targets to build")
option(LINDY_WERROR "Treat warnings as errors" OFF)
option(LINDY_INSTALL "Add rules to install and package Lindy" ${PROJECT_IS_TOP_LEVEL})
if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

# These settings, like the options below, reach this folder only, and not a project that includes it.
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_program(LINDY_LLVM_CONFIG llvm-config-${LLVM_MAJOR} REQUIRED)

function(llvm_config variable)
  execute_process(COMMAND ${LINDY_LLVM_CONFIG} ${ARGN} OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(words UNIX_COMMAND "${text}")
  set(${variable} ${words} PARENT_SCOPE)
endfunction()

set(GENERATED ${PROJECT_BINARY_DIR}/generated)
set(LLVM_COMPONENTS asmparser bitreader core mc mcparser)
set(ENABLED_TARGETS "")
foreach(target ${LINDY_TARGETS})
  include(targets/${target}/target.cmake)
  string(TOUPPER ${target} upper)
  add_compile_definitions(LINDY_TARGET_${upper})
  string(APPEND ENABLED_TARGETS "TARGET(${target})\n")
endforeach()
file(CONFIGURE OUTPUT ${GENERATED}/targets/enabled.def CONTENT "${ENABLED_TARGETS}")

llvm_config(LLVM_INCLUDE --includedir)
llvm_config(LLVM_LIBRARIES --link-static --libfiles ${LLVM_COMPONENTS})
include_directories(BEFORE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include ${GENERATED})
include_directories(SYSTEM ${LLVM_INCLUDE})
add_compile_definitions(_XOPEN_SOURCE=700 LINDY_VERSION="${PROJECT_VERSION}" LINDY_LLVM_MAJOR="${LLVM_MAJOR}")
if(PROJECT_IS_TOP_LEVEL)
  add_compile_options(-Wall -Wextra $<$<BOOL:${LINDY_WERROR}>:-Werror>)
endif()
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions>)
check_linker_flag(CXX -fuse-ld=lld LINDY_HAS_LLD)
add_link_options($<$<BOOL:${LINDY_HAS_LLD}>:-fuse-ld=lld> -Wl,--gc-sections)

add_library(lindy_mc STATIC emit/mc_bridge.cpp)
target_link_libraries(lindy_mc ${LLVM_LIBRARIES} z zstd)

file(GLOB SOURCES CONFIGURE_DEPENDS support/*.c ir/*.c ir/*.cpp opt/*.c isel/*.c sched/*.c regalloc/*.c emit/*.c dwarf/*.c
     report/*.c targets/*.c driver/*.c)
list(FILTER SOURCES EXCLUDE REGEX "driver/main.c$")
file(GLOB GENERATOR CONFIGURE_DEPENDS targets/generator/*.py)

# Each target's tables are made from its instruction list, its rules and MC's facts.
foreach(target ${LINDY_TARGETS})
  set(from ${PROJECT_SOURCE_DIR}/targets/${target})
  set(to ${GENERATED}/targets/${target})
  file(MAKE_DIRECTORY ${to})
  file(GLOB tables CONFIGURE_DEPENDS ${from}/*.txt ${from}/*.py)
  add_executable(lindy_describe_${target} targets/generator/describe_opcodes.c)
  target_compile_definitions(lindy_describe_${target} PRIVATE BACKEND=mc_${target}_backend)
  target_link_libraries(lindy_describe_${target} lindy_mc)
  set_target_properties(lindy_describe_${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${to})
  add_custom_command(OUTPUT ${to}/facts.json COMMAND lindy_describe_${target} ${${target}_MODEL} ${to}/facts.json
                     DEPENDS lindy_describe_${target})
  add_custom_command(OUTPUT ${to}/opcodes.h ${to}/opcodes.c ${to}/rules.c ${to}/rules.tsv
                     COMMAND Python3::Interpreter -B -m targets.generator.generate ${target} ${to} ${LLVM_INCLUDE}
                     WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                     DEPENDS ${GENERATOR} ${to}/facts.json ${tables} ir/opcodes.def)
  file(GLOB own CONFIGURE_DEPENDS ${from}/*.c)
  list(APPEND SOURCES ${own} ${to}/opcodes.h ${to}/opcodes.c ${to}/rules.c)
endforeach()

add_library(lindy_core STATIC ${SOURCES})
target_link_libraries(lindy_core lindy_mc)
add_executable(lindy driver/main.c)
target_link_libraries(lindy lindy_core)
target_link_options(lindy PRIVATE -static-libstdc++ -static-libgcc)

# The commands link statically, which starts sooner. The shared library holds LLVM's parts too, and hides them.
set(EXPORTS ${PROJECT_SOURCE_DIR}/cmake/exports.map)
add_library(lindy_library SHARED driver/library.c)
add_library(lindy::lindy ALIAS lindy_library)
target_link_libraries(lindy_library PRIVATE lindy_core)
target_link_options(lindy_library PRIVATE LINKER:--version-script=${EXPORTS} LINKER:--no-undefined)
target_include_directories(lindy_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_target_properties(lindy_library PROPERTIES OUTPUT_NAME lindy EXPORT_NAME lindy LINK_DEPENDS ${EXPORTS}
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

if(PROJECT_IS_TOP_LEVEL)
  include(test/unit/unit.cmake)
endif()
include(runtime/runtime.cmake)
include(cc/cc.cmake)
if(LINDY_INSTALL)
  include(cmake/install.cmake)
endif()
