#!/bin/sh
# refuses.sh OUTPUT COMMAND...: the command, told to write OUTPUT, must exit with status 1 and leave
# that file as it was. Its messages go to standard output.
output=$1
shift
echo "earlier contents" > "$output"
"$@" -o "$output" 2>&1
status=$?
[ $status -eq 1 ] || { echo "exit status $status, not 1" >&2; exit 1; }
[ "$(cat "$output")" = "earlier contents" ] || { echo "the output was changed" >&2; exit 1; }
