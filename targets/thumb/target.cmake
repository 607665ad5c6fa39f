list(APPEND LLVM_COMPONENTS armasmparser armdesc armdisassembler arminfo)
# The triple, and the CPUs whose timing goes into the generated tables.
set(thumb_MODEL thumbv8.1m.main-none-eabihf cortex-m55 cortex-m85)
