#!/bin/sh
# nvcc looks for a bare `-ccbin NAME` in this folder alone; this hands the name on to PATH.
name=${0##*/}
IFS=:
set -f
for folder in $PATH; do
	if [ -x "$folder/$name" ] && [ ! -e "$folder/.forward" ]; then
		exec "$folder/$name" "$@"
	fi
done
echo "$name: not found on PATH" >&2
exit 127
