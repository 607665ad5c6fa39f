# A secure image that keeps a key, and a non-secure one that uses it, for QEMU's MPS2 AN505 or MPS3 AN547:
#   cmake -B out --toolchain cortex-m.cmake -DLINDY_CPU=cortex-m33 -DLINDY_PICOLIBC=OFF && cmake --build out --target run
cmake_minimum_required(VERSION 3.21)
project(trustzone C)

if(LINDY_CPU MATCHES "^cortex-m3")
  set(board mps2-an505)
else()
  set(board mps3-an547)
endif()
add_compile_options(-O2 -g -Wall -Wextra -ffreestanding)
add_link_options(-nostartfiles -L${PROJECT_SOURCE_DIR})

# The linker makes a veneer for each entry function, and lists their addresses in an import library.
set(veneers ${PROJECT_BINARY_DIR}/veneers.o)
add_executable(secure secure_start.c vault.c)
target_compile_options(secure PRIVATE -mcmse)
target_link_options(secure PRIVATE -Tsecure.ld -Wl,--cmse-implib,--out-implib=${veneers})

add_executable(non_secure non_secure_start.c application.c)
target_link_options(non_secure PRIVATE -Tnon_secure.ld)
target_link_libraries(non_secure ${veneers})
add_custom_command(TARGET secure POST_BUILD BYPRODUCTS ${veneers} COMMAND ${CMAKE_COMMAND} -E true)
add_dependencies(non_secure secure)

add_custom_target(run DEPENDS secure non_secure
                  COMMAND qemu-system-arm -M ${board} -display none -serial none -monitor none -nic none -semihosting
                          -kernel $<TARGET_FILE:secure> -device loader,file=$<TARGET_FILE:non_secure>)
