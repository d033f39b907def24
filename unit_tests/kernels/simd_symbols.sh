#!/bin/sh
# Takes nm, and objects that were compiled for wider vectors. Fails if one defines a function that an
# object for other vectors could define too: the linker might keep the copy that an older processor
# cannot run.
set -eu
nm=$1
shift
functions=$("$nm" --demangle --defined-only "$@" | grep ' [TW] ')
! printf '%s\n' "$functions" | grep -Ev 'oblong::detail::(avx2::|avx512::|(multiply|fuse)_in_vectors<)'
