# shellcheck shell=bash disable=SC2034,SC2154
# An idle run over the demo's 25 tables, and its traffic.

cat <(echo 'BEGIN;') demo/{schema,numbers,masters,history}.sql <(echo 'COMMIT;') | sqlite3 "$work/site.db"
"${mysql[@]}" -e 'CREATE DATABASE site CHARACTER SET utf8mb4'
{
    echo "SET sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES'; SET autocommit = 0;"
    sed 's/AUTOINCREMENT/AUTO_INCREMENT/' demo/schema.sql
    for file in tables.d/*.json; do sqlite3 "$work/site.db" ".dump --data-only --newlines $(basename "$file" .json)"; done
    echo 'COMMIT;'
} | "${mysql[@]}" site

traffic=()
for warehouse in sqlite postgres; do
    use site
    empty_warehouse
    "${gmsync[@]}" sync
    measure 'idle sync' true "${gmsync[@]}" sync
    strace -f -yy -e trace=connect,sendto -o "$work/calls" "${gmsync[@]}" sync
    traffic+=("$(awk -v name="$warehouse" -v source=":$mysql_port]" '/connect\(.*AF_INET/ { connections++ }
        /sendto\(/ { if (index($0, source)) to_source++; else to_warehouse++ }
        END { printf "Into %s: %d connections; %d round trips to the source, %d to the warehouse.", name, connections, to_source, to_warehouse }' "$work/calls")")
done
print_table "25 tables, $(ask_warehouse "SELECT SUM(rows_read) FROM _gm_runs WHERE mode = 'first'") rows"
printf '%s\n' "${traffic[@]}" ''
