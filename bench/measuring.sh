# shellcheck shell=bash disable=SC2034,SC2154
# What the parts share. Each measurement is filed under $warehouse, which is `sqlite` or `postgres`.

mkdir "$work/history" "$work/master"
echo '{"kind": "master", "cursor": "utime", "watch": []}' >"$work/master/task_status.json"
echo '{}' >"$work/gmsync.json"
declare -A seconds kibibytes
declare -A warehouse_urls=([sqlite]=sqlite:$work/warehouse.db [postgres]=postgresql://bench@127.0.0.1:$postgres_port/warehouse)
titles=()

# make_tasks DATABASE ROWS, unless an earlier part has.
make_tasks() {
    if "${mysql[@]}" "$1" -e 'DO 0' 2>/dev/null; then return; fi
    echo "Making $2 rows" >&2
    "${mysql[@]}" -e "CREATE DATABASE $1"
    { echo "SET sql_log_bin = 0, @rows = $2;" && cat bench/tasks.sql; } | "${mysql[@]}" "$1" >/dev/null
}

# use DATABASE: sets the commands `gmsync`, and `history` and `master`, which take task_status as that kind.
use() {
    database=$1 source_url=mysql://root@127.0.0.1:$mysql_port/$1
    gmsync=("$work/gmsync" --config "$work/gmsync.json" --source "$source_url" --warehouse "${warehouse_urls[$warehouse]}" --quiet)
    history=("${gmsync[@]}" --table task_status --tables-dir "$work/history")
    master=("${gmsync[@]}" --table task_status --tables-dir "$work/master")
}

empty_warehouse() {
    rm -f "$work"/warehouse.db*
    "${psql[@]}" postgres -c 'SET client_min_messages = error' -c 'DROP DATABASE IF EXISTS warehouse' \
        -c 'CREATE DATABASE warehouse' -c CHECKPOINT
}

ask_warehouse() {
    if [ "$warehouse" = sqlite ]; then sqlite3 -cmd '.timeout 9000' "$work/warehouse.db" "$1"; else "${psql[@]}" warehouse -c "$1"; fi
}

# Spread evenly over the keys, as new tasks' ids are.
change_one_percent() {
    "${mysql[@]}" "$database" -e "UPDATE task_status SET task_state = 'RETRY $RANDOM', utime = NOW() WHERE CRC32(task_id) % 100 = 0"
}

# Lets the changes age, so that the next runs are as idle as those before.
settle() {
    "${mysql[@]}" "$database" -e "UPDATE task_status SET utime = submit_time WHERE utime > NOW() - INTERVAL 30 MINUTE"
}

# measure TITLE PREPARE COMMAND...: keeps the best time and the highest peak of memory.
measure() {
    local title=$1 key="$warehouse $1" start took peak turn
    printf '%s\n' "${titles[@]}" | grep -qxF -- "$title" || titles+=("$title")
    for ((turn = 0; turn < repeats; turn++)); do
        $2
        sync
        start=$EPOCHREALTIME
        /usr/bin/time -f %M -o "$work/peak" "${@:3}" >"$work/output" 2>&1 || { cat "$work/output" >&2 && exit 1; }
        took=$(awk "BEGIN { print $EPOCHREALTIME - $start }") peak=$(<"$work/peak")
        seconds[$key]=$(printf '%s\n' "$took" "${seconds[$key]:-$took}" | sort -g | head -n 1)
        if ((peak > ${kibibytes[$key]:-0})); then kibibytes[$key]=$peak; fi
    done
    echo "$key: ${seconds[$key]} s" >&2
}

# The crudest copy that a DBA could type.
measure_pipe() {
    local columns='task_id text, dom_id text, u_id text, task_type text, task_state text, object_name text, task_param text,
        row_count bigint, submit_time timestamp, running_time timestamp, finished_time timestamp, utime timestamp'
    local load="${psql[*]} warehouse -c 'CREATE TABLE t ($columns)' -c \"COPY t FROM STDIN (NULL 'NULL')\" \
        -c 'ALTER TABLE t ADD PRIMARY KEY (task_id)'"
    [ "$warehouse" != sqlite ] || load="sqlite3 $work/warehouse.db 'CREATE TABLE t ($columns, PRIMARY KEY (task_id))' \
        '.mode ascii' '.separator \\t \\n' '.import /dev/stdin t'"
    measure 'the pipe' empty_warehouse bash -o pipefail -c "${mysql[*]} -q $database -e 'SELECT * FROM task_status' | $load"
}

# print_table HEADING: of the measurements since the last one, with ratios if the pipe is among them.
print_table() {
    local title of pipe=${seconds[postgres the pipe]:+ × pipe |}
    echo "| $1 | SQLite |$pipe memory | PostgreSQL |$pipe memory |"
    echo "|---|--:|--:|--:|--:|${pipe:+--:|--:|}"
    for title in "${titles[@]}"; do
        printf '| %s |' "$title"
        for of in sqlite postgres; do
            awk -v took="${seconds[$of $title]:-}" -v pipe="${seconds[$of the pipe]:-}" -v peak="${kibibytes[$of $title]:-}" 'BEGIN {
                if (took == "") printf "%s", pipe ? " | | |" : " | |"
                else printf " %.2f s |%s %d MiB |", took, pipe ? sprintf(" %.3f |", took / pipe) : "", peak / 1024 }'
        done
        echo
    done
    echo
    titles=() seconds=() kibibytes=()
}

# print_ratios HEADING PEER: of the measurements since the last table, in whichever warehouse, beside the first of them.
print_ratios() {
    local title of peer=''
    echo "| $1 | time | × $2 | memory |"
    echo '|---|--:|--:|--:|'
    for title in "${titles[@]}"; do
        for of in "${!warehouse_urls[@]}"; do
            [ -n "${seconds[$of $title]:-}" ] || continue
            awk -v title="$title" -v took="${seconds[$of $title]}" -v peer="${peer:=${seconds[$of $title]}}" \
                -v peak="${kibibytes[$of $title]}" \
                'BEGIN { printf "| %s | %.2f s | %.3f | %d MiB |\n", title, took, took / peer, peak / 1024 }'
        done
    done
    echo
    titles=() seconds=() kibibytes=()
}
