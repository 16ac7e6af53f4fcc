# shellcheck shell=bash disable=SC2034,SC2154
# How far `follow` lags under a steady load, and how fast it drains a backlog.

# What the table's state says, as SQL.
state_number() {
    if [ "$warehouse" = sqlite ]; then echo "state ->> '$1'"; else echo "CAST(state AS json) ->> '$1'"; fi
}

await_number() {
    until [ "$(ask_warehouse "SELECT $(state_number "$1") FROM _gm_tables" 2>/dev/null)" = "$2" ]; do
        kill -0 "$follower"
        sleep 0.1
    done
}

start_follower() {
    "$@" follow &
    follower=$!
}

stop_follower() {
    peak=$(awk '/VmHWM/ { print int($2 / 1024) }' "/proc/$follower/status")
    kill "$follower" && wait "$follower"
}

# Loads the table, and gives it its place in the log.
load_and_follow() {
    empty_warehouse
    start_follower "$@"
    until "$@" status --json 2>/dev/null | grep -q '"following": true'; do kill -0 "$follower" && sleep 1; done
}

# update_at_random CHANGES PER_TRANSACTION PER_SECOND [AMONG_ROWS]: notes in `sent` when each transaction began to commit.
update_at_random() {
    "${mysql[@]}" --delimiter=// tasks -e "TRUNCATE sent // BEGIN NOT ATOMIC
        DECLARE began DOUBLE DEFAULT UNIX_TIMESTAMP(SYSDATE(6));
        FOR n IN 1 .. $1 DO
            IF n % $2 = 1 THEN START TRANSACTION; END IF;
            SET @hash = MD5(CONCAT('task', 1 + FLOOR(RAND() * ${4:-$rows})));
            UPDATE task_status SET task_state = CONCAT('$RANDOM ', n) WHERE task_id =
                CONCAT_WS('-', LEFT(@hash, 8), MID(@hash, 9, 4), MID(@hash, 13, 4), MID(@hash, 17, 4), RIGHT(@hash, 12));
            IF n % $2 = 0 THEN
                INSERT INTO sent VALUES (n, UNIX_TIMESTAMP(SYSDATE(6)));
                COMMIT;
                DO SLEEP(GREATEST(began + n / $3 - UNIX_TIMESTAMP(SYSDATE(6)), 0));
            END IF;
        END FOR; END //"
}

# Prints, some forty times a second, the time and the number of versions.
watch_versions() {
    local now="(julianday('now') - 2440587.5) * 86400" client=(sqlite3 -cmd '.timeout 9000' "$work/warehouse.db")
    [ "$warehouse" = sqlite ] || now='extract(epoch FROM clock_timestamp())' client=("${psql[@]}" warehouse)
    local query
    query="SELECT $now, $(state_number last_version_id) FROM _gm_tables;"
    while [ -e "$work/watching" ]; do echo "$query" && sleep 0.025; done | "${client[@]}" | tr '|' ' '
}

measure_lag() {
    local changes=20000 watcher
    touch "$work/watching"
    watch_versions >"$work/seen" &
    watcher=$!
    update_at_random "$changes" 5 1000
    await_number last_version_id "$((rows + changes))"
    sleep 0.2 && rm "$work/watching" && wait "$watcher"
    stop_follower
    results[$warehouse rate]=$("${mysql[@]}" tasks -e 'SELECT ROUND(MAX(n) / (MAX(at) - MIN(at))) FROM sent')
    results[$warehouse lag]=$("${mysql[@]}" tasks -e 'SELECT n, at FROM sent ORDER BY n' |
        awk -v held="$rows" 'NR == FNR { at[NR] = $1; has[NR] = $2 - held; next } { while (has[poll] < $1) poll++; print at[poll] - $2 }' "$work/seen" - |
        sort -g | awk -v peak="$peak" '{ lag[NR] = $1 } END { printf "%.2f s, %.2f s; %d MiB", lag[int(NR / 2)], lag[int(NR * 0.99)], peak }')
    echo "$warehouse lag: ${results[$warehouse lag]}" >&2
}

# measure_backlog NAME CHANGES COUNTER ITS_END COMMAND...
measure_backlog() {
    local start=$EPOCHREALTIME
    start_follower "${@:5}"
    await_number "$3" "$4"
    results[$warehouse $1]=$(awk "BEGIN { printf \"%d\", $2 / ($EPOCHREALTIME - $start) }")
    stop_follower
    results[$warehouse $1]+=" a second; $peak MiB"
    echo "$warehouse $1: ${results[$warehouse $1]}" >&2
}

# The warehouse closes, updates and opens as many random rows by itself, in three statements and in the order of its pages.
measure_updates_floor() {
    local columns='task_id, dom_id, u_id, task_type, task_state, object_name, task_param, row_count, submit_time, running_time,
        finished_time, utime, _gm_seq, _gm_key2' now="'2100-01-01 00:00:00.000001'" is_picked='t._gm_key = s.key AND t._gm_id = s.id'
    repeats=1 measure_statements floor true "
        CREATE TEMP TABLE s AS SELECT _gm_id AS id, _gm_key AS key FROM task_status WHERE _gm_key % 10 = 0 ORDER BY 1;
        UPDATE task_status_zip AS z SET end_time = $now, dp = 'EXPIRED', dt = '2100-01-01' FROM s
            WHERE z._gm_key = s.key AND z._gm_row = s.id AND z.dp = 'ACTIVE';
        UPDATE task_status AS t SET task_state = '12345 67890' FROM s WHERE $is_picked;
        INSERT INTO task_status_zip ($columns, _gm_key, _gm_row, _gm_id, start_time, end_time, dp, dt)
            SELECT $columns, s.key, s.id, s.id + 2 * $rows, $now, '4712-12-31', 'ACTIVE', '4712-12-31'
            FROM s CROSS JOIN task_status AS t WHERE $is_picked"
    results[$warehouse floor]=$(awk "BEGIN { printf \"%d a second\", $backlog / ${seconds[$warehouse floor]} }")
    titles=() seconds=() kibibytes=()
}

make_tasks tasks "$rows"
"${mysql[@]}" tasks -e 'CREATE TABLE sent (n INT, at DOUBLE)'
declare -A results
backlog=$((rows / 10))
for warehouse in sqlite postgres; do
    use tasks
    load_and_follow "${master[@]}"
    measure_lag
    update_at_random "$backlog" 100 1000000
    measure_backlog updates "$backlog" last_version_id "$((rows + 20000 + backlog))" "${master[@]}"
    versions=$((rows + 20000 + backlog))
    for changes in "$((backlog / 10))" "$backlog"; do
        update_at_random "$changes" 100 1000000 1
        measure_backlog "$changes to one row" "$changes" last_version_id "$((versions += changes))" "${master[@]}"
    done
    "${master[@]}" verify --strict >/dev/null
    measure_updates_floor

    load_and_follow "${history[@]}"
    stop_follower
    "${mysql[@]}" --delimiter=// tasks -e "FOR n IN 1 .. $((2 * backlog / 100)) DO INSERT INTO task_status
        SELECT MD5(UUID()), dom_id, u_id, task_type, task_state, object_name, task_param, row_count, NOW(), NULL, NULL, NOW()
        FROM task_status LIMIT 100; END FOR //"
    measure_backlog inserts "$((2 * backlog))" last_row_id "$((rows + 2 * backlog))" "${history[@]}"
    "${mysql[@]}" tasks -e 'DELETE FROM task_status WHERE running_time IS NULL'
done
"${mysql[@]}" tasks -e 'DROP TABLE sent'

echo "| follow, $rows rows | SQLite | PostgreSQL |"
echo '|---|--:|--:|'
for line in 'rate:steady load: changes a second' 'lag:its lag: median, 99th percentile' \
    'inserts:backlog of new history rows' 'updates:backlog of random updates, with zipper' 'floor:its floor' \
    "$((backlog / 10)) to one row:$((backlog / 10)) updates of one row" "$backlog to one row:$backlog updates of one row"; do
    echo "| ${line#*:} | ${results[sqlite ${line%%:*}]} | ${results[postgres ${line%%:*}]} |"
done
echo
