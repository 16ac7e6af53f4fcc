#!/usr/bin/env bash
# What `cmake --install` gives works away from the checkout: the program, its man page, completions and examples.
# shellcheck source=tests/release/support.sh
source "$(dirname "$0")/support.sh"

cmake --install "$build" --prefix "$work/my prefix" >/dev/null
share="$work/my prefix/share"
PATH="$work/my prefix/bin:$PATH"

expect_main_job gmsync
if ships_duckdb; then expect_parquet gmsync; fi
expect_in "the version" "ODBC drivers    none" "$(ODBCSYSINI=$work gmsync --version)"
printf '[First]\nDriver=first.so\n[Second one]\nDriver=second.so\n' >odbcinst.ini
expect_in "the version" "ODBC drivers    First, Second one" "$(ODBCSYSINI=$work gmsync --version)"

expect "groff's warnings" "" "$(groff -Tutf8 -k -man -ww -z "$share/man/man1/gmsync.1" 2>&1)"
manual=$(groff -k -man -Tascii -P-cbou "$share/man/man1/gmsync.1")
expect_in "the man page" "$(gmsync --version | head -n 1)" "$manual"
while read -r name; do
    expect_in "the man page" "$name" "$manual"
done < <(grep -oE '^## gmsync.*|^  --[a-z-]+' "$root/docs/reference/options.md" | sed -E 's/^[# ]+//' | sort -u)

# offered WORD...: what bash offers for the last word.
offered() {
    COMP_WORDS=(gmsync "$@") COMP_CWORD=$#
    _gmsync
    printf '%s\n' "${COMPREPLY[@]}" | sort | xargs
}
# shellcheck source=/dev/null
source "$share/bash-completion/completions/gmsync"
expect "commands" "status sync" "$(offered s)"
expect "subcommands after an option" "check copy" "$(offered --json archive c)"
expect "a subcommand's flags" "--older-than" "$(offered archive prune --o)"
expect "the flags of its parent" "--as-of" "$(offered zipper show --a)"
expect "tables" "task_status" "$(offered sync --table task_s)"
expect "a value after =" "history" "$(offered sync --kind = h)"
expect "files" "site.db" "$(offered sync --config si)"
expect "a value that is free" "" "$(offered archive --source c)"

# zsh completes only on a terminal.
cat >complete.zsh <<'ZSH'
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell "fpath=(${(q)1} \$fpath); autoload compinit; compinit -u -D; gmsync() { print -r -- \"ran:\$*:\"end }"
zpty -w shell $'gmsync --js\tarch\tpru\t--old\t1d --table task_s\t--kind=hi\t'
zpty -r shell screen '*ran:*:end*'
print -r -- $screen
ZSH
expect_in "zsh" "ran:--json archive prune --older-than=1d --table task_status --kind=history:end" \
    "$(TERM=dumb timeout 60 zsh -f complete.zsh "$share/zsh/site-functions")"

# Each command of the examples runs, and all but follow, which SQLite cannot serve, print nothing.
make_site
sqlite3 site.db "UPDATE task_status SET submit_time = datetime('now')"
mapfile -t jobs < <(cat "$share"/doc/gmsync/examples/{*.cron,*.service} | sed -n 's|.*gmsync --config /etc/gmsync/gmsync.json ||p')
expect "the number of example jobs" 9 "${#jobs[@]}"
expect "the units whose runs could hang for ever" "" \
    "$(grep -l Type=oneshot "$share"/doc/gmsync/examples/*.service | xargs -d '\n' grep -L '^TimeoutStartSec=' || true)"
for job in "${jobs[@]}"; do
    read -ra words <<<"${job//\/var\/lib\/gmsync/.}"
    said=$(gmsync "${words[@]}" 2>&1 || echo "exit $?")
    if [[ $job == follow* ]]; then expect_in "$job" "no change log" "$said"; else expect "$job" "" "$said"; fi
done
