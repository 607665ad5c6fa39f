cmake_minimum_required(VERSION 3.20)

# The MC bridge declares private symbols of LLVM, so the major version is pinned.
set(LLVM_MAJOR 22)
if(NOT CMAKE_C_COMPILER AND NOT DEFINED ENV{CC})
  set(CMAKE_C_COMPILER clang-${LLVM_MAJOR})
  set(CMAKE_CXX_COMPILER clang++-${LLVM_MAJOR})
endif()
project(lindy VERSION 0.1.0 LANGUAGES C CXX)

set(LINDY_TARGETS hexagon thumb CACHE STRING "The targets to build")
option(LINDY_WERROR "Treat warnings as errors" OFF)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_program(LLVM_CONFIG llvm-config-${LLVM_MAJOR} REQUIRED)

function(llvm_config variable)
  execute_process(COMMAND ${LLVM_CONFIG} ${ARGN} OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(words UNIX_COMMAND "${text}")
  set(${variable} ${words} PARENT_SCOPE)
endfunction()

set(GENERATED ${CMAKE_BINARY_DIR}/generated)
set(LLVM_COMPONENTS asmparser bitreader core mc mcparser)
foreach(target ${LINDY_TARGETS})
  include(targets/${target}/target.cmake)
  string(TOUPPER ${target} upper)
  add_compile_definitions(LINDY_TARGET_${upper})
  string(APPEND ENABLED_TARGETS "TARGET(${target})\n")
endforeach()
file(CONFIGURE OUTPUT ${GENERATED}/targets/enabled.def CONTENT "${ENABLED_TARGETS}")

llvm_config(LLVM_INCLUDE --includedir)
llvm_config(LLVM_LIBRARIES --link-static --libfiles ${LLVM_COMPONENTS})
include_directories(${CMAKE_SOURCE_DIR} ${GENERATED})
include_directories(SYSTEM ${LLVM_INCLUDE})
add_compile_definitions(_XOPEN_SOURCE=700 LINDY_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra $<$<BOOL:${LINDY_WERROR}>:-Werror> $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions>)
add_link_options(-fuse-ld=lld -Wl,--gc-sections)

add_library(lindy_mc STATIC emit/mc_bridge.cpp)
target_link_libraries(lindy_mc ${LLVM_LIBRARIES} z zstd)

file(GLOB SOURCES CONFIGURE_DEPENDS support/*.c ir/*.c ir/*.cpp opt/*.c isel/*.c sched/*.c regalloc/*.c emit/*.c
     report/*.c targets/*.c driver/*.c)
list(FILTER SOURCES EXCLUDE REGEX "driver/main.c$")
file(GLOB GENERATOR CONFIGURE_DEPENDS targets/generator/*.py)

# Each target's tables are made from its instruction list, its rules and MC's facts.
foreach(target ${LINDY_TARGETS})
  set(from ${CMAKE_SOURCE_DIR}/targets/${target})
  set(to ${GENERATED}/targets/${target})
  file(MAKE_DIRECTORY ${to})
  file(GLOB tables CONFIGURE_DEPENDS ${from}/*.txt ${from}/*.py)
  add_executable(describe_${target} targets/generator/describe_opcodes.c)
  target_compile_definitions(describe_${target} PRIVATE BACKEND=mc_${target}_backend)
  target_link_libraries(describe_${target} lindy_mc)
  set_target_properties(describe_${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${to})
  add_custom_command(OUTPUT ${to}/facts.json COMMAND describe_${target} ${${target}_MODEL} ${to}/facts.json
                     DEPENDS describe_${target})
  add_custom_command(OUTPUT ${to}/opcodes.h ${to}/opcodes.c ${to}/rules.c
                     COMMAND Python3::Interpreter -B -m targets.generator.generate ${target} ${to} ${LLVM_INCLUDE}
                     WORKING_DIRECTORY ${CMAKE_SOURCE_DIR}
                     DEPENDS ${GENERATOR} ${to}/facts.json ${tables} ir/opcodes.def)
  file(GLOB own CONFIGURE_DEPENDS ${from}/*.c)
  list(APPEND SOURCES ${own} ${to}/opcodes.h ${to}/opcodes.c ${to}/rules.c)
endforeach()

add_library(lindy_core STATIC ${SOURCES})
target_link_libraries(lindy_core lindy_mc)
add_executable(lindy driver/main.c)
target_link_libraries(lindy lindy_core)

file(GLOB UNIT_TESTS CONFIGURE_DEPENDS test/unit/*.c)
foreach(source ${UNIT_TESTS})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source} test/unit/Inputs/harness.c)
  target_link_libraries(${name} lindy_core)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/test/unit)
endforeach()

include(runtime/runtime.cmake)
