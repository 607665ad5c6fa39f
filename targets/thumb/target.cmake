list(APPEND LLVM_COMPONENTS armasmparser armdesc armdisassembler arminfo)
set(thumb_TRIPLE thumbv8.1m.main-none-eabihf)
list(APPEND LLVM_TARGETS ARM)
