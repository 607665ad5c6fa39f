# The fuzzer, which test/campaigns/fuzz builds when it is needed. Its own copies of the parsers have coverage counters and
# sanitizers, and take the place of those in lindy_core.
set(parsers driver/cc/codegen.c driver/cc/gcc.c driver/cc/hexagon_sdk.c driver/cc/plan.c driver/cc/request.c driver/input.c driver/machines.c driver/options.c emit/assembly.c
    emit/sections.c import/constraint_syntax.c import/assembly.c import/constraints.c
    import/limits.c import/old_syntax.c import/tokens.c support/arena.c support/words.c machine/target.c)
foreach(target ${LINDY_TARGETS})
  list(APPEND parsers targets/${target}/assembly.c)
endforeach()
file(GLOB readers CONFIGURE_DEPENDS inspect/*.c inspect/stack/*.c report/*.c inspect/profile/summary.c inspect/profile/difference.c)
list(FILTER readers EXCLUDE REGEX "/main.c$")
file(GLOB fuzz_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)

add_executable(lindy_fuzz EXCLUDE_FROM_ALL ${fuzz_sources} ${parsers} ${readers} driver/cc/bridge.cpp)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(lindy_fuzz PRIVATE -O1 -gline-tables-only ${sanitizers})
target_compile_definitions(lindy_fuzz PRIVATE LINDY_EXACT_ARENAS)
target_link_options(lindy_fuzz PRIVATE ${sanitizers} LINKER:--wrap=read_file LINKER:--wrap=fail_internally)
llvm_config(OBJECT_LIBRARIES --link-static --libfiles object)
target_link_libraries(lindy_fuzz lindy_inspect ${OBJECT_LIBRARIES} z zstd)
set_target_properties(lindy_fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/fuzz)
