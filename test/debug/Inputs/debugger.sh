#!/bin/sh
# Usage: debugger.sh FOLDER GDB-ARGUMENTS...
# QEMU's stub talks through a pipe, so no port is opened.
program=$(ls "$1"/*.elf)
shift
qemu="qemu-system-arm -M mps3-an547 -display none -serial none -monitor none -nic none -semihosting -S -gdb stdio"
# QEMU may exit before it answers `kill`, which gdb would take for the session's failure.
exec timeout 120 gdb-multiarch -nx -batch -ex "target remote | exec $qemu -kernel '$program' 2>/dev/null" "$@" -ex kill -ex 'quit 0' "$program" 2>&1
