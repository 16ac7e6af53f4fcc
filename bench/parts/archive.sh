# shellcheck shell=bash disable=SC2034,SC2154
# One source, synced into an archive of its own size and into one that has ten times as many rows.

measure_runs() {
    measure "incremental, nothing changed, $1" true "${history[@]}" sync
    measure "full, nothing changed, $1" true "${history[@]}" sync --full
    measure "incremental, 1% changed, $1" change_one_percent "${history[@]}" sync
    settle
}

make_tasks tasks "$rows"
"${mysql[@]}" tasks -e 'CREATE TABLE purged LIKE task_status; INSERT INTO purged SELECT * FROM task_status
    WHERE submit_time > (SELECT MAX(submit_time) - INTERVAL 84 HOUR FROM task_status)'
swap='RENAME TABLE task_status TO was, purged TO task_status, was TO purged'
for warehouse in sqlite postgres; do
    use tasks
    empty_warehouse
    "${history[@]}" sync
    "${mysql[@]}" tasks -e "$swap"
    "${history[@]}" sync --full 2>/dev/null
    # As the server would by itself within a minute.
    [ "$warehouse" = sqlite ] || ask_warehouse 'VACUUM ANALYZE'
    measure_runs 'archive of 10 ×'
    empty_warehouse
    "${history[@]}" sync
    measure_runs 'archive of 1 ×'
    "${mysql[@]}" tasks -e "$swap"
done
"${mysql[@]}" tasks -e 'DROP TABLE purged'
print_table "$((rows / 10)) rows in the source"
