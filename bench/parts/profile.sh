# shellcheck shell=bash disable=SC2034,SC2154
# Where the time of the heaviest runs goes, told by their statements, and how busy the whole machine is meanwhile.
# Above two million rows, which are loaded in pages, it leaves out the master table.

# The time, and the hundredths of a second that all cores together have worked.
mark() {
    local user nice system
    read -r _ user nice system _ </proc/stat
    echo "$EPOCHREALTIME $((user + nice + system))"
}

# profile TITLE COMMAND...
profile() {
    local line
    sync
    {
        mark
        "${@:2}" --verbose 2>&1 | grep --line-buffered -oE '^warehouse> (CREATE INDEX IF|INSERT INTO _gm_runs)' | {
            read -r line && mark
            [[ $line == *_gm_runs ]] || read -r line
            mark && cat >/dev/null
        }
        mark
    } | awk -v title="$1, $warehouse" '
        NR == 1 { printf "| %s |", title }
        NR > 1 { printf($1 - at < 0.01 ? " |" : " %.1f s, %.1f cores |", $1 - at, ($2 - busy) / 100 / ($1 - at)) }
        { at = $1; busy = $2 } END { print "" }'
}

make_tasks tasks "$rows"
echo "| $rows rows | rows | indexes | commit |"
echo '|---|--:|--:|--:|'
for warehouse in sqlite postgres; do
    use tasks
    empty_warehouse
    profile 'first load, history' "${history[@]}" sync
    ((rows <= 2000000)) || continue
    empty_warehouse
    profile 'first load, master with zipper' "${master[@]}" sync
    change_one_percent
    profile '1% changed, with zipper' "${master[@]}" sync
    settle
done
echo
