# Firmware for the Cortex-M55 of Arm's MPS3 AN547 board. Configure it with Lindy's cortex-m55.cmake.
cmake_minimum_required(VERSION 3.21)
project(firmware C)

add_executable(firmware filter.c main.c startup.c)
target_compile_options(firmware PRIVATE -O2 -g -Wall -Wextra -ffunction-sections -fdata-sections)
target_link_options(firmware PRIVATE -nostartfiles --oslib=semihost -T ${PROJECT_SOURCE_DIR}/an547.ld)
set_target_properties(firmware PROPERTIES SUFFIX .elf LINK_DEPENDS ${PROJECT_SOURCE_DIR}/an547.ld)

# With -icount the timer follows the instructions, so every run is the same.
add_custom_target(run USES_TERMINAL
                  COMMAND qemu-system-arm -M mps3-an547 -display none -serial none -monitor none -nic none
                          -semihosting -icount shift=5 -kernel $<TARGET_FILE:firmware>)
