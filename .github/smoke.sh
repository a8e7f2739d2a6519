#!/bin/sh
# Checks that a built `fewest` command gives some published answers. Its path is the argument.
set -eu
fewest=$1
FEWEST_CACHE=$(mktemp -d)
export FEWEST_CACHE

expect() {
    wanted=$1
    shift
    printed=$("$fewest" "$@")
    case $printed in
        *"$wanted"*) ;;
        *) printf 'fewest %s\nshould print: %s\nbut printed: %s\n' "$*" "$wanted" "$printed" >&2 && exit 1 ;;
    esac
}

expect "81 moves, the fewest possible" solve klotski
expect "30 moves, the fewest possible" solve floyd
# This one reads the built-in word list.
expect "the fewest possible" solve flamingoes
expect "3,674,160" explore cube:2 --threads 2
# Korf's first 15-puzzle is solved with tables that are read back from the cache.
korf="14 13 15 7/11 12 9 5/6 0 2 1/4 8 10 3"
expect "" tables build tiles:4x4 --goal blank-first --memory 256MiB
expect "57 moves, the fewest possible" solve "$korf" --goal blank-first --memory 256MiB
