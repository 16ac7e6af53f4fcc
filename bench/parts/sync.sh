# shellcheck shell=bash disable=SC2034,SC2154
# Each kind of run, beside the pipe, connectorx and pgloader.

# connectorx reads into Arrow and ADBC writes that by COPY. They need different Pythons, so a pipe joins them.
measure_connectorx() {
    local installed=${XDG_CACHE_HOME:-$HOME/.cache}/gmsync
    [ -x "$installed/connectorx/bin/python" ] || { echo 'connectorx is left out: it needs micromamba' >&2 && return; }
    local read="import connectorx, pyarrow.ipc, sys
rows = connectorx.read_sql('$source_url', 'SELECT * FROM task_status', return_type='arrow')
writable = {'large_binary': pyarrow.large_string(), 'date64[ms]': pyarrow.timestamp('us')}
rows = rows.cast(pyarrow.schema([(field.name, writable.get(str(field.type), field.type)) for field in rows.schema]))
with pyarrow.ipc.new_stream(sys.stdout.buffer, rows.schema) as stream: stream.write_table(rows)"
    local write="import adbc_driver_postgresql.dbapi as adbc, pyarrow.ipc, sys
with adbc.connect('${warehouse_urls[postgres]}') as server, server.cursor() as cursor:
    cursor.adbc_ingest('t', pyarrow.ipc.open_stream(sys.stdin.buffer))
    cursor.execute('ALTER TABLE t ADD PRIMARY KEY (task_id)')
    server.commit()"
    # shellcheck disable=SC2016
    measure 'connectorx and ADBC, with the key' empty_warehouse bash -o pipefail -c \
        '"$0/connectorx/bin/python" -c "$1" | "$0/adbc/bin/python" -c "$2"' "$installed" "$read" "$write"
    [ "$(ask_warehouse 'SELECT COUNT(*) FROM t')" = "$rows" ]
}

make_tasks tasks "$rows"
for warehouse in sqlite postgres; do
    use tasks
    measure_pipe
    [ "$warehouse" = sqlite ] || measure_connectorx
    measure 'first load, history' empty_warehouse "${history[@]}" sync
    measure_floor 'its floor' task_status
    measure_copy_floor 'its floor by COPY' task_status
    measure 'incremental, nothing changed' true "${history[@]}" sync
    measure 'full, nothing changed' true "${history[@]}" sync --full
    measure verify true "${history[@]}" verify
    measure 'incremental, 1% changed' change_one_percent "${history[@]}" sync
    settle
    measure 'first load, master with zipper' empty_warehouse "${master[@]}" sync
    measure_floor 'its floor, with zipper' task_status task_status_zip
    measure_copy_floor 'its floor by COPY, with zipper' task_status task_status_zip
    measure 'incremental, 1% changed, with zipper' change_one_percent "${master[@]}" sync
    settle
done
repeats=1 measure pgloader empty_warehouse pgloader --with "prefetch rows = 10000" --root-dir "$work/pgloader" \
    "$source_url" "${warehouse_urls[postgres]}"
print_table "$rows rows"
