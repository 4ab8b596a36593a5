#!/bin/sh
# Finder opens this in Terminal. It starts Swineherd in the same way as on Linux.
exec sh "$(dirname "$0")/Play-Linux.sh" "$@"
