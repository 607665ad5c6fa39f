list(APPEND LLVM_COMPONENTS hexagonasmparser hexagondesc hexagondisassembler hexagoninfo)
# The triple and the CPU whose timing goes into the generated tables.
set(hexagon_MODEL hexagon-unknown-elf hexagonv67)
