# shellcheck shell=bash disable=SC2034,SC2154
# PostgreSQL as the source, beside pg_dump piped into psql. The rows are those of the other parts.

make_tasks tasks "$rows"
"${psql[@]}" postgres -c 'CREATE DATABASE tasks'
"${mysql[@]}" -q tasks -e 'SELECT * FROM task_status ORDER BY submit_time' | "${psql[@]}" tasks \
    -c 'CREATE TABLE task_status (task_id uuid PRIMARY KEY, dom_id varchar(32) NOT NULL, u_id varchar(32) NOT NULL,
        task_type varchar(32) NOT NULL, task_state varchar(16) NOT NULL, object_name varchar(128), task_param jsonb,
        row_count bigint, submit_time timestamp NOT NULL, running_time timestamp, finished_time timestamp,
        utime timestamp NOT NULL)' \
    -c "COPY task_status FROM STDIN (NULL 'NULL')" -c 'VACUUM ANALYZE task_status'

# Before the time columns are indexed, so that the dump builds only the key, as the other parts' pipe does.
warehouse=postgres
measure 'pg_dump into psql' empty_warehouse bash -o pipefail -c \
    "$pg_bin/pg_dump -h 127.0.0.1 -p $postgres_port -U bench -t task_status tasks | ${psql[*]} warehouse"
for column in submit_time running_time finished_time utime; do
    "${psql[@]}" tasks -c "CREATE INDEX ON task_status ($column)"
done

for warehouse in postgres sqlite; do
    history=("$work/gmsync" --config "$work/gmsync.json" --source "postgresql://bench@127.0.0.1:$postgres_port/tasks"
        --warehouse "${warehouse_urls[$warehouse]}" --quiet --table task_status --tables-dir "$work/history")
    measure "first load into $warehouse" empty_warehouse "${history[@]}" sync
    measure "incremental into $warehouse, nothing changed" true "${history[@]}" sync
    measure "full into $warehouse, nothing changed" true "${history[@]}" sync --full
done

print_ratios "$rows rows from PostgreSQL" dump
"${psql[@]}" postgres -c 'DROP DATABASE tasks'
