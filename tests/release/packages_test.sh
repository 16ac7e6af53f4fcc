#!/usr/bin/env bash
# Each package unpacks into a gmsync that works. Debian's names what that links to, and the .rpm needs nothing.
# shellcheck source=tests/release/support.sh
source "$(dirname "$0")/support.sh"

cpack --config "$build/CPackConfig.cmake" -B packages >/dev/null

dpkg-deb --extract packages/gmsync_*.deb deb
expect_main_job deb/usr/bin/gmsync
ls deb/usr/share/{man/man1/gmsync.1.gz,bash-completion/completions/gmsync,zsh/vendor-completions/_gmsync} \
    deb/usr/share/doc/gmsync/{copyright,docs/guide/install.md,examples/gmsync.cron} >/dev/null
diff -r "$root/docs" deb/usr/share/doc/gmsync/docs

depends=$(dpkg-deb --field packages/gmsync_*.deb Depends)
expect_in "Depends" tzdata "$depends"
mapfile -t libraries < <(objdump -p deb/usr/bin/gmsync | awk '$1 == "NEEDED" { print "*/" $2 }')
expect_in "the libraries" libmariadb "${libraries[*]}"
while read -r owner; do
    expect_in "Depends" "$owner" "$depends"
done < <(dpkg-query --search "${libraries[@]}" | cut -d: -f1 | grep -v -e -cross -e '^lib32' -e '^libx32' -e -i386 -e -x32 | sort -u)

mkdir tarball
tar -xzf packages/gmsync-*.tar.gz -C tarball --strip-components=1
expect_main_job tarball/bin/gmsync

mkdir rpm
rpm2archive - <packages/gmsync-*.rpm | tar -xz -C rpm
expect_main_job rpm/usr/bin/gmsync
diff -r --no-dereference tarball rpm/usr
expect "what the .rpm needs" "rpmlib(CompressedFileNames) rpmlib(FileDigests) rpmlib(PayloadFilesHavePrefix)" \
    "$(rpm --dbpath "$work/rpmdb" --query --requires --package packages/gmsync-*.rpm | cut -d ' ' -f 1 | xargs)"
expect "the libraries that the .rpm offers others" "" \
    "$(rpm --dbpath "$work/rpmdb" --query --provides --package packages/gmsync-*.rpm | grep -v '^gmsync')"

if ships_duckdb; then
    expect_parquet tarball/bin/gmsync
    expect_in "the version without DuckDB" "needs the package gmsync-parquet" "$(deb/usr/bin/gmsync --version)"
    dpkg-deb --extract packages/gmsync-parquet_*.deb deb
    expect_parquet deb/usr/bin/gmsync
fi
