# Reports each #include that points from a room up to a higher layer, and then exits with 1.

BEGIN {
    count = split("base; object classfile; gc; linker interp runtime threads; jit; tools native diag", layers, "; ")
    for (level = 1; level <= count; level++) {
        split(layers[level], rooms, " ")
        for (i in rooms)
            level_of[rooms[i]] = level
    }
}

function room_of(path) {
    sub(/^src\//, "", path)
    sub(/\/.*/, "", path)
    return path
}

/^#include "/ {
    split($0, parts, "\"")
    from = room_of(FILENAME)
    to = room_of(parts[2])
    if (from in level_of && to in level_of && level_of[to] > level_of[from]) {
        print FILENAME ":" FNR ": " from " may not include " parts[2]
        status = 1
    }
}

END {
    exit status
}
