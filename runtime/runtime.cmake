# The run-time library, one archive for each ABI: clang makes the IR, and the Lindy just built compiles it.
find_program(RUNTIME_CLANG clang-${LLVM_MAJOR} REQUIRED)
find_program(RUNTIME_AR llvm-ar-${LLVM_MAJOR} REQUIRED)

# The other arguments are for clang, and choose the least capable CPU of the ABI.
function(add_runtime name target)
  set(folder ${CMAKE_BINARY_DIR}/lib/${name})
  set(scratch ${CMAKE_BINARY_DIR}/runtime/${name})
  file(MAKE_DIRECTORY ${folder} ${scratch})
  file(GLOB headers CONFIGURE_DEPENDS runtime/*.h runtime/*.txt)
  file(GLOB sources CONFIGURE_DEPENDS runtime/*.c runtime/${target}/*.c)
  foreach(source ${sources})
    get_filename_component(stem ${source} NAME_WE)
    set(stem ${scratch}/${stem})
    add_custom_command(OUTPUT ${stem}.ll DEPENDS ${source} ${headers} WORKING_DIRECTORY ${CMAKE_SOURCE_DIR}
                       COMMAND ${RUNTIME_CLANG} ${ARGN} @runtime/flags.txt -S -emit-llvm ${source} -o ${stem}.ll)
    add_custom_command(OUTPUT ${stem}.o DEPENDS ${stem}.ll lindy COMMAND lindy -filetype=obj ${stem}.ll -o ${stem}.o)
    list(APPEND objects ${stem}.o)
  endforeach()
  add_custom_command(OUTPUT ${folder}/liblindy-rt.a DEPENDS ${objects}
                     COMMAND ${CMAKE_COMMAND} -E rm -f ${folder}/liblindy-rt.a
                     COMMAND ${RUNTIME_AR} rcs ${folder}/liblindy-rt.a ${objects})
  add_custom_target(runtime-${name} ALL DEPENDS ${folder}/liblindy-rt.a)
endfunction()

if(hexagon IN_LIST LINDY_TARGETS)
  add_runtime(hexagon hexagon --target=hexagon-unknown-elf -mv5 -G0)
endif()
if(thumb IN_LIST LINDY_TARGETS)
  add_runtime(thumb-hard thumb --target=thumbv8.1m.main-none-eabihf -march=armv8.1-m.main+fp+nolob -mno-unaligned-access)
  add_runtime(thumb-soft thumb --target=thumbv8.1m.main-none-eabi -march=armv8.1-m.main+nolob -mfloat-abi=soft -mno-unaligned-access)
endif()
