#!/bin/sh
# Usage: debugger.sh FOLDER GDB-ARGUMENTS...
# QEMU's stub talks through a pipe, so no port is opened.
program=$(ls "$1"/*.elf)
shift
qemu="qemu-system-arm -M mps3-an547 -display none -serial none -monitor none -nic none -semihosting -S -gdb stdio"
exec timeout 120 gdb-multiarch -nx -batch -ex "target remote | exec $qemu -kernel '$program' 2>/dev/null" "$@" -ex kill "$program" 2>&1
