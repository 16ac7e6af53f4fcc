# shellcheck shell=bash disable=SC2034
# For the tests of what is shipped. Each is called as: TEST BUILD_DIR, and works in a new folder, which is its home.
set -euo pipefail

root=$(realpath "$(dirname "$0")/../..")
build=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset "${!GMSYNC_@}" "${!XDG_@}"
export HOME=$work

# expect WHAT EXPECTED ACTUAL
expect() {
    [ "$2" = "$3" ] || { printf '%s:\nexpected: %s\n  actual: %s\n' "$1" "$2" "$3" >&2 && exit 1; }
}

# expect_in WHAT PART WHOLE
expect_in() {
    [[ $3 == *"$2"* ]] || { printf '%s:\n"%s" is not in: %s\n' "$1" "$2" "$3" >&2 && exit 1; }
}

# Makes site.db with two tasks, and a gmsync.json that archives it into warehouse.db.
make_site() {
    rm -f site.db warehouse.db*
    sqlite3 site.db "CREATE TABLE task_status (task_id TEXT PRIMARY KEY, submit_time DATETIME);
        INSERT INTO task_status VALUES ('old', datetime('now', '-9 days')), ('new', datetime('now'))"
    echo '{"source": "sqlite:site.db", "warehouse": "sqlite:warehouse.db"}' >gmsync.json
}

# expect_main_job GMSYNC: it knows Guandata's tables, and keeps a row that the site purges.
expect_main_job() {
    make_site
    "$1" sync --quiet
    sqlite3 site.db "DELETE FROM task_status WHERE task_id = 'old'"
    "$1" sync --quiet
    expect "the archive of $1" $'new|\nold|purged' \
        "$(sqlite3 warehouse.db 'SELECT task_id, _gm_gone_reason FROM task_status ORDER BY 1')"
}

# expect_parquet GMSYNC: after expect_main_job.
expect_parquet() {
    expect_in "the version of $1" 'Parquet export  DuckDB v1.' "$("$1" --version)"
    rm -rf lake
    "$1" export --quiet --to parquet:lake
    expect "the days in the lake" 2 "$(find lake/task_status -name '*.parquet' | wc -l)"
}

# Whether the build has DuckDB's library to pass on.
ships_duckdb() { grep -q libduckdb.so "$build/packaging/cmake_install.cmake"; }
