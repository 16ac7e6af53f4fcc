#!/usr/bin/env bash
# The tarball works in a root that holds nothing else, for a user without an account, with the system calls of Linux 3.10.
# It finds a host's names, authorities and ODBC drivers where CentOS has them.
# shellcheck source=tests/release/support.sh
source "$(dirname "$0")/support.sh"

cpack --config "$build/CPackConfig.cmake" -G TGZ -B packages >/dev/null
mkdir -p "bare/opt/观远 tools" bare/{home,tmp}
tar -xzf packages/gmsync-*.tar.gz -C "bare/opt/观远 tools"
installed=$(cd bare && find opt -mindepth 2 -maxdepth 2 -printf '/%p')
ln -s "$installed/bin/gmsync" bare/home/gmsync
cd bare/home

as_stranger=(env -i "$(command -v unshare)" --map-user=4242 --map-group=4242 --root="$work/bare" --wd=/home)
in_bare_root() { "${as_stranger[@]}" ./gmsync "$@"; }

expect_main_job in_bare_root
if ships_duckdb; then expect_parquet in_bare_root; fi
kafka=$(in_bare_root --version | sed -n 's/.*librdkafka //p')
expect "the older of 2.6.1 and its librdkafka" 2.6.1 "$(printf '%s\n' 2.6.1 "$kafka" | sort -V | head -n 1)"
expect_in "the lines for cron" "$installed/bin/gmsync" \
    "$(in_bare_root init --config new/gmsync.json --source sqlite:site.db --warehouse sqlite:new.db 2>&1)"
expect_in "a named zone" Asia/Shanghai "$(in_bare_root sync --warehouse sqlite:zoned.db --timezone asia/shanghai 2>&1)"
iconv -t UTF-16 <<<'{"source": "sqlite:site.db", "warehouse": "sqlite:归档.db"}' >notepad.json
in_bare_root sync --quiet --config notepad.json
ls 归档.db "..$installed"/share/doc/gmsync/licences/{README,libc6.txt,libmariadb3.txt,librdkafka.txt,tzdata.txt} >/dev/null

# From here on the root has a host's devices and settings, and still none of its libraries.
mkdir -p ../{dev,proc,var/tmp,etc/pki/tls/certs,usr/lib64}
echo '127.0.0.1 db1' >../etc/hosts
openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=db1 -addext subjectAltName=DNS:db1 -days 2 \
    -keyout "$work/key.pem" -out "$work/certificate.pem" 2>/dev/null
# shellcheck disable=SC2016
old_host=(unshare --map-root-user --mount bash -ec 'mount --rbind /dev "$0/dev"; mount --rbind /proc "$0/proc"; exec "$@"'
    "$work/bare" "$build/tests/as_on_linux_3_10" "${as_stranger[@]}" ./gmsync)

# shellcheck source=bench/servers.sh
source "$root/bench/servers.sh"
start_mariadb --ssl-cert="$work/certificate.pem" --ssl-key="$work/key.pem" --plugin-load-add=auth_ed25519 --innodb-log-file-size=16M
"${mysql[@]}" -e "CREATE DATABASE site; CREATE TABLE site.note (id INT PRIMARY KEY, body TEXT); INSERT INTO site.note VALUES (1, 'a');
    CREATE USER reader@localhost IDENTIFIED VIA ed25519 USING PASSWORD('secret');
    GRANT SELECT, REPLICATION SLAVE, BINLOG MONITOR ON *.* TO reader@localhost"
notes=(--quiet --table note --warehouse sqlite:notes.db --source "mysql://reader:secret@db1:$mysql_port/site?ssl-mode=VERIFY_IDENTITY")
expect_in "a login without the authority" certificate "$("${old_host[@]}" sync "${notes[@]}" 2>&1)"
cp "$work/certificate.pem" ../etc/pki/tls/certs/ca-bundle.crt
"${old_host[@]}" sync "${notes[@]}"

is_followed() { "${old_host[@]}" status --json --warehouse sqlite:notes.db | grep '"following": true'; }
has_versions() { [ "$(sqlite3 notes.db 'SELECT group_concat(body) FROM note_zip')" = "$1" ]; }
"${old_host[@]}" follow "${notes[@]}" &
server_ids+=($!)
await is_followed
expect "the name of its process" gmsync "$(<"/proc/$!/comm")"
"${mysql[@]}" site -e "UPDATE note SET body = 'b'; UPDATE note SET body = 'c'"
await has_versions a,b,c
expect_in "a second follow" "has the table note" "$(timeout 60 "${old_host[@]}" follow --lock-wait 1s "${notes[@]}" 2>&1)"
"${old_host[@]}" archive backup --quiet --warehouse sqlite:notes.db --dir backups
"${old_host[@]}" history show --table note --warehouse sqlite:notes.db --xlsx notes.xlsx --quiet
unzip -tq notes.xlsx >/dev/null
if ships_duckdb; then "${old_host[@]}" export --quiet --warehouse sqlite:notes.db --to parquet:notes; fi

# openssl answers with a page that is no cluster's, but only to a client that trusts it.
https_port=$(free_port)
openssl s_server -quiet -www -accept "127.0.0.1:$https_port" -cert "$work/certificate.pem" -key "$work/key.pem" &>/dev/null &
server_ids+=($!)
await curl -fsSk --noproxy '*' "https://127.0.0.1:$https_port/"
echo '{"warehouse": "sqlite:catalog.db", "catalog": {"es": {"url": "elasticsearch://db1:'"$https_port"'?secure=true"}}}' >catalog.json
expect_in "HTTPS" "gave an answer" "$("${old_host[@]}" catalog collect --config catalog.json 2>&1)"

cp /usr/lib/*/odbc/libmaodbc.so ../usr/lib64
printf '[MariaDB]\nDriver=/usr/lib64/libmaodbc.so\n' >../etc/odbcinst.ini
"${old_host[@]}" sync --quiet --table note --warehouse sqlite:odbc.db \
    --source "odbc:Driver=MariaDB;Server=db1;Port=$mysql_port;Database=site;User=root"
expect "a row through the host's ODBC driver" c "$(sqlite3 odbc.db 'SELECT body FROM note')"
