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

make_tasks tasks "$rows"
make_tasks large "$((10 * rows))"
# A lookback that holds as many of its rows as the usual one does of the smaller table's.
mkdir "$work/brief"
echo '{"lookback": "1m"}' >"$work/brief/task_status.json"

profile_heading 'first load, history'
for warehouse in sqlite postgres; do
    for size in tasks large; do
        use "$size"
        if [ "$size" = tasks ]; then times=1; else times=10; fi
        empty_warehouse
        profile "$times × $rows rows" "${history[@]}" sync
        if [ "$warehouse" = sqlite ]; then floor=measure_floor; else floor=measure_copy_floor; fi
        repeats=1 "$floor" "the floor of the first load, $times ×" task_status
        measure "incremental, nothing changed, $times ×" true "${history[@]}" sync
        [ "$size" = tasks ] || measure 'the same, with a tenth of the lookback' true \
            "${gmsync[@]}" --table task_status --tables-dir "$work/brief" sync
        repeats=1 measure "full, nothing changed, $times ×" true "${history[@]}" sync --full
    done
done
echo
warehouse=sqlite
use large
repeats=1 measure 'the rest of a first load that was killed' kill_after_two_pages "${history[@]}" sync
repeats=1 measure 'verify --strict, after that' true "${history[@]}" verify --strict
empty_warehouse
"${mysql[@]}" -e 'DROP DATABASE large'
print_table "$rows rows, and ten times as many"
