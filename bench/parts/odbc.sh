# shellcheck shell=bash disable=SC2034,SC2154
# A first load through each of Debian's ODBC drivers, beside the pipe and the native MySQL source.

make_tasks tasks "$rows"
"${psql[@]}" postgres -c 'CREATE DATABASE odbc_tasks'
"${mysql[@]}" -q tasks -e 'SELECT * FROM task_status' | "${psql[@]}" odbc_tasks \
    -c 'CREATE TABLE task_status (task_id varchar(36) PRIMARY KEY, dom_id text, u_id text, task_type text, task_state text,
        object_name text, task_param text, row_count bigint, submit_time timestamp, running_time timestamp,
        finished_time timestamp, utime timestamp)' \
    -c "COPY task_status FROM STDIN (NULL 'NULL')" -c 'VACUUM ANALYZE task_status'

# measure_odbc PRODUCT ATTRIBUTES
measure_odbc() {
    measure "first load, ODBC to $1" empty_warehouse "$work/gmsync" --config "$work/gmsync.json" --quiet \
        --source "odbc:Driver=$1 Unicode;Server=127.0.0.1;$2" --warehouse "${warehouse_urls[$warehouse]}" \
        --table task_status --tables-dir "$work/history" sync
}

for warehouse in sqlite postgres; do
    use tasks
    measure_pipe
    measure 'first load, mysql://' empty_warehouse "${history[@]}" sync
    measure_odbc MariaDB "Port=$mysql_port;Database=tasks;UID=root"
    measure_odbc PostgreSQL "Port=$postgres_port;Database=odbc_tasks;UID=bench"
done
"${psql[@]}" postgres -c 'DROP DATABASE odbc_tasks'
print_table "$rows rows"
