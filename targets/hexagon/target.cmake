list(APPEND LLVM_COMPONENTS hexagonasmparser hexagondesc hexagondisassembler hexagoninfo)
set(hexagon_TRIPLE hexagon-unknown-elf)
list(APPEND LLVM_TARGETS Hexagon)
