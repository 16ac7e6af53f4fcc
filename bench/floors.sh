# shellcheck shell=bash disable=SC2034,SC2154
# What the warehouse takes for the same writes by itself, in plain SQL and with no source.

drop_copies() {
    rm -f "$work"/copy.db*
    "${psql[@]}" warehouse -c 'SET client_min_messages = error' -c 'DROP TABLE IF EXISTS copy, copy_zip' -c CHECKPOINT
}

indexes_for_copy_of() {
    local indexes="SELECT indexdef AS sql, tablename AS name FROM pg_indexes"
    [ "$warehouse" != sqlite ] || indexes="SELECT sql, tbl_name AS name FROM sqlite_schema WHERE type = 'index'"
    ask_warehouse "SELECT replace(sql, 'task_status', 'copy') || ';' FROM ($indexes) AS i WHERE name = '$1'"
}

# measure_floor TITLE TABLE...: the warehouse makes the same tables and indexes from its own rows.
measure_floor() {
    local table statements='' client=("${psql[@]}" warehouse -c)
    if [ "$warehouse" = sqlite ]; then
        client=(sqlite3 "$work/copy.db" "ATTACH '$work/warehouse.db' AS loaded"
            'PRAGMA page_size = 16384; PRAGMA main.journal_mode = WAL; PRAGMA cache_size = -8192; PRAGMA threads = 2')
    else
        statements="SET maintenance_work_mem = '256MB';"
    fi
    for table in "${@:2}"; do
        statements+="CREATE TABLE ${table/task_status/copy} AS SELECT * FROM $table; $(indexes_for_copy_of "$table")"
    done
    measure "$1" drop_copies "${client[@]}" "BEGIN; $statements COMMIT"
    drop_copies
}

# measure_copy_floor TITLE TABLE...: PostgreSQL takes the same rows by COPY, from files that are ready on its own disk.
measure_copy_floor() {
    [ "$warehouse" = postgres ] || return 0
    local table copy statements="SET maintenance_work_mem = '256MB';"
    for table in "${@:2}"; do
        copy=${table/task_status/copy}
        ask_warehouse "COPY $table TO '$work/postgres/$copy.bin' (FORMAT binary)"
        statements+="CREATE TABLE $copy (LIKE $table); COPY $copy FROM '$work/postgres/$copy.bin' (FORMAT binary, FREEZE);"
        statements+=$(indexes_for_copy_of "$table")
    done
    measure "$1" drop_copies "${psql[@]}" warehouse -c "BEGIN; $statements COMMIT"
    drop_copies
    rm "$work"/postgres/copy*.bin
}

# measure_statements TITLE PREPARE SQL: in one transaction, with the settings that gmsync uses.
measure_statements() {
    local client=("${psql[@]}" warehouse -c)
    [ "$warehouse" != sqlite ] || client=(sqlite3 "$work/warehouse.db" 'PRAGMA cache_size = -8192')
    measure "$1" "$2" "${client[@]}" "BEGIN; $3; COMMIT"
}
