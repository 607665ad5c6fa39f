# lindy-cc, lindy-c++ and the toolchain files, laid out so that they also work from the build tree.
set(RUNTIME_DESTINATION lib/lindy)
file(RELATIVE_PATH RUNTIME_FROM_BIN ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_PREFIX}/${RUNTIME_DESTINATION})

file(GLOB CC_SOURCES CONFIGURE_DEPENDS driver/cc/*.c driver/cc/*.cpp)
add_executable(lindy-cc ${CC_SOURCES})
list(TRANSFORM LLVM_TARGETS REPLACE ".+" "LLVM_TARGET(\\0)\n" OUTPUT_VARIABLE LINES)
string(JOIN "" LINES ${LINES})
file(CONFIGURE OUTPUT ${GENERATED}/targets/in_llvm.def CONTENT "${LINES}")
llvm_config(OBJECT_LIBRARIES --link-static --libfiles ${LLVM_TARGETS} object option profiledata windowsdriver frontenddriver
            frontendopenmp frontendhlsl coverage lto passes plugins)
list(FILTER OBJECT_LIBRARIES EXCLUDE REGEX libPolly) # it is in another package, and clang_front_end.cpp does without
llvm_config(LLVM_FOLDER --libdir)
set(CLANG_LIBRARIES CodeGen Driver Frontend Serialization Parse Sema APINotes Analysis AnalysisLifetimeSafety ASTMatchers Edit AST Support Options Lex Basic)
list(TRANSFORM CLANG_LIBRARIES REPLACE .+ ${LLVM_FOLDER}/libclang\\0.a)
target_link_libraries(lindy-cc lindy_core ${CLANG_LIBRARIES} ${OBJECT_LIBRARIES} z zstd)
target_link_options(lindy-cc PRIVATE -static-libstdc++ -static-libgcc -no-pie) # it starts for every file of a build
set_source_files_properties(driver/files.c PROPERTIES COMPILE_DEFINITIONS LINDY_RUNTIME_FROM_BIN="${RUNTIME_FROM_BIN}")
file(CREATE_LINK lindy-cc ${PROJECT_BINARY_DIR}/lindy-c++ SYMBOLIC)

# GCC's names, in a folder of their own, for projects that know the compiler only by its prefix.
set(GCC_DESTINATION ${RUNTIME_DESTINATION}/gcc)
file(RELATIVE_PATH BIN_FROM_GCC ${CMAKE_INSTALL_PREFIX}/${GCC_DESTINATION} ${CMAKE_INSTALL_FULL_BINDIR})
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/gcc ${GENERATED}/gcc)
foreach(name gcc g++)
  file(CREATE_LINK ../lindy-cc ${PROJECT_BINARY_DIR}/gcc/arm-none-eabi-${name} SYMBOLIC)
  file(CREATE_LINK ${BIN_FROM_GCC}/lindy-cc ${GENERATED}/gcc/arm-none-eabi-${name} SYMBOLIC)
endforeach()
# Only these can index the objects of -flto. Makefiles call them by the first name, and CMake by the second.
llvm_config(LLVM_COMMANDS --bindir)
foreach(tool ar ranlib)
  foreach(folder ${PROJECT_BINARY_DIR}/gcc ${GENERATED}/gcc)
    file(CREATE_LINK ${LLVM_COMMANDS}/llvm-${tool} ${folder}/arm-none-eabi-gcc-${tool} SYMBOLIC)
    file(CREATE_LINK ${LLVM_COMMANDS}/llvm-${tool} ${folder}/llvm-${tool} SYMBOLIC)
  endforeach()
endforeach()

set(TOOLCHAIN_DESTINATION ${CMAKE_INSTALL_DATADIR}/lindy)
file(RELATIVE_PATH BIN_FROM_TOOLCHAIN ${CMAKE_INSTALL_FULL_DATADIR}/lindy ${CMAKE_INSTALL_FULL_BINDIR})
foreach(name common cortex-m cortex-m55 hexagon)
  configure_file(cmake/toolchains/${name}.cmake ${PROJECT_BINARY_DIR}/toolchains/${name}.cmake @ONLY)
endforeach()
