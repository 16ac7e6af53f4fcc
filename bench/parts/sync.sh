# shellcheck shell=bash disable=SC2034,SC2154
# Each kind of run, beside the pipe and pgloader.

drop_copies() {
    rm -f "$work"/copy.db*
    "${psql[@]}" warehouse -c 'SET client_min_messages = error' -c 'DROP TABLE IF EXISTS copy, copy_zip' -c CHECKPOINT
}

# measure_floor TITLE TABLE...: the warehouse makes the same tables and indexes from its own rows, with no client.
measure_floor() {
    local table statements='' indexes="SELECT indexdef AS sql, tablename AS name FROM pg_indexes"
    local client=("${psql[@]}" warehouse -c)
    if [ "$warehouse" = sqlite ]; then
        indexes="SELECT sql, tbl_name AS name FROM sqlite_schema WHERE type = 'index'"
        client=(sqlite3 "$work/copy.db" "ATTACH '$work/warehouse.db' AS loaded"
            'PRAGMA page_size = 16384; PRAGMA main.journal_mode = WAL; PRAGMA cache_size = -8192; PRAGMA threads = 2')
    else
        statements="SET maintenance_work_mem = '256MB';"
    fi
    for table in "${@:2}"; do
        statements+="CREATE TABLE ${table/task_status/copy} AS SELECT * FROM $table;"
        statements+=$(ask_warehouse "SELECT replace(sql, 'task_status', 'copy') || ';' FROM ($indexes) AS i WHERE name = '$table'")
    done
    measure "$1" drop_copies "${client[@]}" "BEGIN; $statements COMMIT"
    drop_copies
}

make_tasks tasks "$rows"
for warehouse in sqlite postgres; do
    use tasks
    measure_pipe
    measure 'first load, history' empty_warehouse "${history[@]}" sync
    measure_floor 'its floor' task_status
    measure 'incremental, nothing changed' true "${history[@]}" sync
    measure 'full, nothing changed' true "${history[@]}" sync --full
    measure verify true "${history[@]}" verify
    measure 'incremental, 1% changed' change_one_percent "${history[@]}" sync
    settle
    measure 'first load, master with zipper' empty_warehouse "${master[@]}" sync
    measure_floor 'its floor, with zipper' task_status task_status_zip
    measure 'incremental, 1% changed, with zipper' change_one_percent "${master[@]}" sync
    settle
done
repeats=1 measure pgloader empty_warehouse pgloader --with "prefetch rows = 10000" --root-dir "$work/pgloader" \
    "$source_url" "${warehouse_urls[postgres]}"
print_table "$rows rows"
