# The firmware of docs/walkthrough.md. It knows nothing of Lindy, and takes its start-up code from picolibc.
cmake_minimum_required(VERSION 3.21)
project(levels C)

add_executable(levels main.c levels.c)
target_compile_options(levels PRIVATE -O2 -g)
target_link_options(levels PRIVATE --oslib=semihost --crt0=semihost
                    -Wl,--defsym=__flash=0,--defsym=__flash_size=512K,--defsym=__ram=0x21000000,--defsym=__ram_size=1M)
set_target_properties(levels PROPERTIES SUFFIX .elf)
