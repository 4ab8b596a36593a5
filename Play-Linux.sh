#!/bin/sh
# Starts Swineherd. With arguments, it runs that command instead of the game.
here=$(cd "$(dirname "$0")" && pwd)

# A file manager gives it no window, in which to show the install or a failure.
if [ $# = 0 ] && [ ! -t 2 ] && [ -n "$DISPLAY$WAYLAND_DISPLAY" ] && [ -z "$SWINEHERD_WINDOW" ]; then
  export SWINEHERD_WINDOW=1
  for terminal in "x-terminal-emulator -e" "ptyxis --" "gnome-terminal --" "konsole -e" \
    "xfce4-terminal -x" "xterm -e"; do
    command -v "${terminal% *}" >/dev/null && exec $terminal sh "$here/Play-Linux.sh"
  done
  unset SWINEHERD_WINDOW
fi
[ $# = 0 ] && set -- play

start() {
  for python in python3 python3.14 python3.13 python3.12 python3.11 python; do
    # Without Apple's developer tools, the Mac's own python3 only offers to install them.
    if [ "$(uname)" = Darwin ] && [ "$(command -v $python)" = /usr/bin/python3 ]; then
      xcode-select -p >/dev/null 2>&1 || continue
    fi
    if $python -c 'import sys; sys.exit(sys.version_info < (3, 8))' 2>/dev/null; then
      $run $python "$here/scripts/start.py" "$@"
      return
    fi
  done
  echo "Swineherd needs Python, and this computer has none that suits." >&2
  if [ "$(uname)" = Darwin ]; then
    echo "Install https://www.python.org/downloads/latest/python3.13/ and start again." >&2
  else
    echo "On Debian or Ubuntu, run this and start again: sudo apt install python3 python3-venv" >&2
  fi
  return 1
}

# Only a window that would vanish needs this script to outlive the game.
if [ -n "$SWINEHERD_WINDOW" ]; then
  run= start "$@" || { printf 'Press Enter to close. ' && read -r _; }
else
  run=exec start "$@"
fi
