# shellcheck shell=bash
# Throwaway database servers in $work, with their durability as installed. They stop when the caller exits.

: "${work:?}"
pg_bin=$(find /usr/lib/postgresql -mindepth 2 -maxdepth 2 -name bin | sort -V | tail -n 1)
as_postgres=()
[ "$(id -u)" -ne 0 ] || as_postgres=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
server_ids=()

stop_servers() {
    [ ${#server_ids[@]} -eq 0 ] || { kill "${server_ids[@]}" && wait "${server_ids[@]}"; } || true
    rm -rf "$work"
}
trap stop_servers EXIT

free_port() {
    local port=$((20000 + RANDOM % 10000))
    while grep -qsi ":$(printf %04X "$port") " /proc/net/tcp /proc/net/tcp6; do port=$((port + 1)); done
    echo "$port"
}

await() {
    for _ in {1..300}; do
        if "$@" >/dev/null 2>&1; then return; fi
        sleep 0.1
    done
    echo "A server did not start:" >&2 && cat "$work"/*.log >&2 && exit 1
}

# start_mariadb [SERVER OPTION]...
# shellcheck disable=SC2120
start_mariadb() {
    mysql_port=$(free_port)
    local options=(--no-defaults --user="$(id -un)" --datadir="$work/mariadb" --tmpdir="$work")
    mariadb-install-db "${options[@]}" --auth-root-authentication-method=normal --skip-test-db >"$work/mariadb.log" 2>&1
    PATH=$PATH:/usr/sbin mariadbd "${options[@]}" --bind-address=127.0.0.1 --port="$mysql_port" \
        --socket="$work/mariadb.sock" --innodb-buffer-pool-size=8G --innodb-sort-buffer-size=64M --innodb-log-file-size=1G \
        --log-bin=binlog --server-id=1 --binlog-format=ROW "$@" >>"$work/mariadb.log" 2>&1 &
    server_ids+=($!)
    mysql=(mariadb --no-defaults --host=127.0.0.1 --port="$mysql_port" --user=root --default-character-set=utf8mb4 -BN)
    await "${mysql[@]}" -e 'DO 0'
}

start_postgres() {
    postgres_port=$(free_port)
    mkdir "$work/postgres"
    [ "$(id -u)" -ne 0 ] || { chmod 711 "$work" && chown nobody "$work/postgres"; }
    "${as_postgres[@]}" "$pg_bin/initdb" -D "$work/postgres" -U bench -A trust -E UTF8 --locale=C.UTF-8 >"$work/postgres.log" 2>&1
    "${as_postgres[@]}" "$pg_bin/postgres" -D "$work/postgres" -h 127.0.0.1 -p "$postgres_port" -k '' >>"$work/postgres.log" 2>&1 &
    server_ids+=($!)
    psql=(psql -XqAt -v ON_ERROR_STOP=1 -h 127.0.0.1 -p "$postgres_port" -U bench)
    await "${psql[@]}" postgres -c 'SELECT 1'
}

start_minio() {
    scripts/setup versions >&2
    minio_port=$(free_port)
    local installed=${XDG_CACHE_HOME:-$HOME/.cache}/gmsync
    [ "$EUID" -ne 0 ] || installed=/var/cache/gmsync
    export AWS_ACCESS_KEY_ID=bench AWS_SECRET_ACCESS_KEY=bench-secret
    mkdir -p "$work/minio/lake"
    HOME=$work MINIO_ROOT_USER=$AWS_ACCESS_KEY_ID MINIO_ROOT_PASSWORD=$AWS_SECRET_ACCESS_KEY MINIO_UPDATE=off \
        MINIO_CALLHOME_ENABLE=off MINIO_BROWSER=off "$installed/minio/bin/minio" server \
        --address "127.0.0.1:$minio_port" "$work/minio" >"$work/minio.log" 2>&1 &
    server_ids+=($!)
    await curl -fsS --noproxy '*' "http://127.0.0.1:$minio_port/minio/health/cluster"
}

start_clickhouse() {
    clickhouse_port=$(free_port)
    mkdir "$work/clickhouse"
    echo "<yandex><logger><level>error</level><console>1</console></logger><path>$work/clickhouse/</path>
        <listen_host>127.0.0.1</listen_host><http_port>$clickhouse_port</http_port><mark_cache_size>500000000</mark_cache_size>
        <users_config>config.xml</users_config><profiles><default/></profiles><quotas><default/></quotas>
        <users><default><password/><networks><ip>127.0.0.1</ip></networks><profile>default</profile><quota>default</quota>
        </default></users></yandex>" >"$work/clickhouse/config.xml"
    PATH=$PATH:/usr/sbin clickhouse-server --config-file="$work/clickhouse/config.xml" >"$work/clickhouse.log" 2>&1 &
    server_ids+=($!)
    clickhouse=(curl -fsS --noproxy '*' "http://127.0.0.1:$clickhouse_port/" --data-binary)
    await "${clickhouse[@]}" 'SELECT 1'
}
