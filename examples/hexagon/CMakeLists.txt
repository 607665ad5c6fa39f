# A Hexagon program for qemu-hexagon. Configure it with Lindy's hexagon.cmake.
cmake_minimum_required(VERSION 3.21)
project(correlate C ASM)

add_executable(correlate correlate.c start.S)
target_compile_options(correlate PRIVATE $<$<COMPILE_LANGUAGE:C>:-O2 -g -Wall -Wextra -ffreestanding>)

add_custom_target(run USES_TERMINAL COMMAND qemu-hexagon -cpu v67 $<TARGET_FILE:correlate>)
