# shellcheck shell=bash disable=SC2034,SC2154
# The full comparison that finds rows purged: most of the table at once, and one day's share.

# make_later_source TABLE HOURS: a copy of task_status that lacks its oldest HOURS of 840. It prints where that ends.
make_later_source() {
    local floor
    floor=$("${mysql[@]}" "$database" -e "SELECT MIN(submit_time) + INTERVAL $2 * 60 MINUTE FROM task_status")
    "${mysql[@]}" "$database" -e "SET sql_log_bin = 0; CREATE TABLE $1 LIKE task_status;
        INSERT INTO $1 SELECT * FROM task_status WHERE submit_time >= '$floor'"
    echo "$floor"
}

load_history() {
    empty_warehouse
    "${history[@]}" sync
    [ "$warehouse" = sqlite ] || ask_warehouse CHECKPOINT
}

# measure_purge TITLE TABLE FLOOR: the source turns into TABLE after the first load.
measure_purge() {
    local swap="RENAME TABLE task_status TO was, $2 TO task_status, was TO $2" is_swapped=false
    # shellcheck disable=SC2317
    load_and_swap() {
        if $is_swapped; then "${mysql[@]}" "$database" -e "$swap"; fi
        load_history
        "${mysql[@]}" "$database" -e "$swap"
        is_swapped=true
    }
    measure "$1" load_and_swap "${history[@]}" sync --full
    "${history[@]}" verify --strict >/dev/null
    "${mysql[@]}" "$database" -e "$swap"
    [ -z "$3" ] || repeats=1 measure_statements "$1: one UPDATE that marks them" load_history "UPDATE task_status
        SET _gm_gone_at = '2026-01-01 00:00:00.000000+08:00', _gm_gone_reason = 'purged', _gm_seq = 2 WHERE _gm_created < '$3'"
}

make_tasks tasks "$rows"
make_tasks tenth "$((rows / 10))"
warehouse=sqlite
use tenth
make_later_source mostly_purged 756 >/dev/null
use tasks
mostly_purged_to=$(make_later_source mostly_purged 756)
next_day_from=$(make_later_source next_day 25.2)
"${mysql[@]}" tasks -e "SET sql_log_bin = 0; INSERT INTO next_day
    SELECT MD5(UUID()), dom_id, u_id, task_type, task_state, object_name, task_param, row_count, at, at, at, at
    FROM (SELECT *, NOW() - INTERVAL CRC32(task_id) % 3000 SECOND AS at FROM task_status WHERE submit_time < '$next_day_from') AS old"
for warehouse in sqlite postgres; do
    use tasks
    measure_pipe
    measure_purge '90% purged' mostly_purged "$mostly_purged_to"
    measure_purge '3% purged, 3% new' next_day "$next_day_from"
    use tenth
    measure_purge '90% purged, of a tenth of the rows' mostly_purged ''
done
"${mysql[@]}" -e 'DROP TABLE tasks.mostly_purged, tasks.next_day; DROP DATABASE tenth'
print_table "$rows rows"
