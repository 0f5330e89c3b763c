#!/bin/sh
# Gradescope runs this once, as it builds the image. A binary that cannot run there fails now, before any student sees it.
set -e
root=${AUTOGRADER_ROOT:-/autograder}
chmod +x "$root/source/qubic"
"$root/source/qubic" --version
