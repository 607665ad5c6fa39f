#!/bin/sh
# Usage: verify.sh STEM LINDY-COMMAND... < IR
# The debug information must be valid, in the object and through the assembler, and must not change the code.
set -eu
stem=$1
shift
cat > "$stem.ll"
"$@" -filetype=obj "$stem.ll" -o "$stem.o"
llvm-dwarfdump --verify --quiet "$stem.o"

machine=$(echo "$@" | tr ' ' '\n' | grep -E '^-(mtriple|mcpu|mattr)=' | sed 's/-mtriple/-triple/')
"$@" "$stem.ll" -o - | llvm-mc $machine -filetype=obj -o "$stem.assembled.o"
llvm-dwarfdump --verify --quiet "$stem.assembled.o"

code() { llvm-objdump -d "$1" | grep -v 'file format'; }
opt -strip-debug -S "$stem.ll" | "$@" -filetype=obj -o "$stem.stripped.o"
code "$stem.o" > "$stem.with"
code "$stem.stripped.o" | diff - "$stem.with"
