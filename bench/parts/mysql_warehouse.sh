# shellcheck shell=bash disable=SC2034,SC2154
# A MySQL warehouse on the source's own server, beside mariadb-dump piped into mariadb.

empty_mysql_warehouse() {
    "${mysql[@]}" -e 'DROP DATABASE IF EXISTS warehouse; CREATE DATABASE warehouse'
}

make_tasks tasks "$rows"
warehouse=mysql
warehouse_urls["mysql"]=mysql://root@127.0.0.1:$mysql_port/warehouse
use tasks
dump="mariadb-dump --no-defaults --host=127.0.0.1 --port=$mysql_port --user=root --single-transaction tasks task_status"
measure 'the dump' empty_mysql_warehouse bash -o pipefail -c "$dump | ${mysql[*]} warehouse"
measure 'first load, history' empty_mysql_warehouse "${history[@]}" sync
measure 'full, nothing changed' true "${history[@]}" sync --full
measure 'incremental, 1% changed' change_one_percent "${history[@]}" sync
settle
measure 'first load, master with zipper' empty_mysql_warehouse "${master[@]}" sync
measure 'incremental, 1% changed, with zipper' change_one_percent "${master[@]}" sync
settle
empty_mysql_warehouse

print_ratios "$rows rows into MariaDB" dump
