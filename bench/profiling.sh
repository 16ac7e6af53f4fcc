# shellcheck shell=bash disable=SC2154
# Where the time of a sync goes, told by its statements, and how busy the whole machine is meanwhile.

# The time, and the hundredths of a second that all cores together have worked in programs and in the kernel.
mark() {
    local user nice system
    read -r _ user nice system _ </proc/stat
    echo "$EPOCHREALTIME $((user + nice)) $system"
}

profile_heading() {
    echo "| $1 | rows | indexes | commit | in all | CPU in programs | in the kernel | memory |"
    echo '|---|--:|--:|--:|--:|--:|--:|--:|'
}

# profile TITLE COMMAND...
profile() {
    local line
    sync
    {
        mark
        /usr/bin/time -f %M -o "$work/peak" "${@:2}" --verbose 2>&1 |
            grep --line-buffered -oE '^warehouse> (CREATE INDEX IF|INSERT INTO _gm_runs)' | {
            read -r line && mark
            [[ $line == *_gm_runs ]] || read -r line
            mark && cat >/dev/null
        }
        mark
    } | awk -v title="$1, $warehouse" '
        NR == 1 { printf "| %s |", title; start = $1; user = $2; kernel = $3 }
        NR > 1 { printf($1 - at < 0.05 ? " |" : " %.1f s, %.1f cores |", $1 - at, ($2 + $3 - busy) / 100 / ($1 - at)) }
        { at = $1; busy = $2 + $3 }
        END { printf " %.1f s | %.1f s | %.1f s |", $1 - start, ($2 - user) / 100, ($3 - kernel) / 100 }'
    echo " $(($(<"$work/peak") / 1024)) MiB |"
}
