# The run-time library, one archive for each ABI: clang makes the IR, and the Lindy just built compiles it.
# It is position-independent, so that it serves programs and shared objects alike.
find_program(LINDY_CLANG clang-${LLVM_MAJOR} REQUIRED)
find_program(LINDY_AR llvm-ar-${LLVM_MAJOR} REQUIRED)

# The other arguments are for clang, and choose the least capable CPU of the ABI.
function(add_runtime name target)
  set(folder ${PROJECT_BINARY_DIR}/lib/${name})
  set(scratch ${PROJECT_BINARY_DIR}/runtime/${name})
  file(MAKE_DIRECTORY ${folder} ${scratch})
  file(GLOB headers CONFIGURE_DEPENDS runtime/*.h runtime/${target}/*.h runtime/*.txt)
  file(GLOB sources CONFIGURE_DEPENDS runtime/*.c runtime/${target}/*.c)
  set(objects "")
  foreach(source ${sources})
    get_filename_component(stem ${source} NAME_WE)
    set(stem ${scratch}/${stem})
    add_custom_command(OUTPUT ${stem}.ll DEPENDS ${source} ${headers} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                       COMMAND ${LINDY_CLANG} ${ARGN} @runtime/flags.txt -S -emit-llvm ${source} -o ${stem}.ll)
    add_custom_command(OUTPUT ${stem}.o DEPENDS ${stem}.ll lindy
                       COMMAND lindy ${${target}_RUNTIME_FLAGS} -relocation-model=pic -filetype=obj ${stem}.ll -o ${stem}.o)
    list(APPEND objects ${stem}.o)
  endforeach()
  add_custom_command(OUTPUT ${folder}/liblindy-rt.a DEPENDS ${objects}
                     COMMAND ${CMAKE_COMMAND} -E rm -f ${folder}/liblindy-rt.a
                     COMMAND ${LINDY_AR} rcs ${folder}/liblindy-rt.a ${objects})
  add_custom_target(lindy_runtime_${name} ALL DEPENDS ${folder}/liblindy-rt.a)
endfunction()

foreach(target ${LINDY_TARGETS})
  file(GLOB archives CONFIGURE_DEPENDS runtime/${target}/archives.cmake)
  if(archives)
    include(${archives})
  endif()
endforeach()
