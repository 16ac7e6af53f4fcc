# shellcheck shell=bash disable=SC2034,SC2154
# Ten times the rows, which a first load takes in pages. It needs some 20 GB of disk.

kill_after_two_pages() {
    empty_warehouse
    "${history[@]}" sync &
    local id=$!
    until [ "$(ask_warehouse "SELECT 1 FROM _gm_tables WHERE state LIKE '%\"seq\":2,%'" 2>/dev/null)" = 1 ]; do
        kill -0 "$id"
        sleep 0.2
    done
    kill -KILL "$id"
    wait "$id" 2>/dev/null || true
}

make_tasks large "$((10 * rows))"
for warehouse in sqlite postgres; do
    use large
    repeats=1 measure 'first load, history' empty_warehouse "${history[@]}" sync
    measure 'incremental, nothing changed' true "${history[@]}" sync
    repeats=1 measure 'full, nothing changed' true "${history[@]}" sync --full
done
warehouse=sqlite
use large
repeats=1 measure 'the rest of a first load that was killed' kill_after_two_pages "${history[@]}" sync
repeats=1 measure 'verify --strict, after that' true "${history[@]}" verify --strict
empty_warehouse
"${mysql[@]}" -e 'DROP DATABASE large'
print_table "$((10 * rows)) rows"
