#!/usr/bin/env bash
# Makes an installed gmsync self-contained: it puts all that the program loads into lib/gmsync, and the launcher into bin.
#   bundle.sh PREFIX LAUNCHER LIBRDKAFKA_FOLDER
# Without a librdkafka in that folder, Debian's is taken.
set -euo pipefail

prefix=$1 launcher=$2 kafka=$3
parts=$prefix/lib/gmsync licences=$prefix/share/doc/gmsync/licences
system=/usr/lib/$(dpkg-architecture --query DEB_HOST_MULTIARCH)
mkdir -p "$parts"/{mariadb,sasl2} "$licences"
mv "$prefix/bin/gmsync" "$parts/program"
install "$launcher" "$prefix/bin/gmsync"

cp -rL "$system/gconv" "$parts"
cp -L "$system"/libmariadb3/plugin/*.so "$parts/mariadb"
cp -L "$system/sasl2/libgssapiv2.so" "$parts/sasl2"
cp -r /usr/share/zoneinfo "$parts"
rm -rf "$parts"/zoneinfo/{right,localtime}

# A driver of the host's may need these, and must not get them from another glibc.
for library in libanl.so.1 libdl.so.2 libnsl.so.1 libpthread.so.0 libresolv.so.2 librt.so.1 libutil.so.1 libodbcinst.so.2; do
    cp -L "$system/$library" "$parts"
done
linked=$(LD_LIBRARY_PATH=$kafka ldd "$parts"/{program,*.so*,mariadb/*,sasl2/*})
if grep 'not found' <<<"$linked" >&2; then exit 1; fi
mapfile -t libraries < <(awk '$2 == "=>" { print $3 }' <<<"$linked" | sort -u)
cp -L "${libraries[@]}" "$parts"
cp -L "$(awk '$1 ~ /^\/.*\/ld-/ { print $1; exit }' <<<"$linked")" "$parts/gmsync"

# These are in the program itself, or are data or plugins.
packages=(libboost-dev libcli11-dev libthrift-dev nlohmann-json3-dev libodbcinst2 libsasl2-modules-gssapi-mit tzdata)
patterns=()
for library in "${libraries[@]}"; do
    [[ $library == "$kafka"/* ]] || patterns+=("*/lib/${system##*/}/${library##*/}")
done
owners=$(dpkg-query --search "${patterns[@]}")
mapfile -t packages < <({ cut -d : -f 1 <<<"$owners" && printf '%s\n' "${packages[@]}"; } | sort -u)
for package in "${packages[@]}"; do cp "/usr/share/doc/$package/copyright" "$licences/$package.txt"; done
cp -rL /usr/share/common-licenses "$licences"
[ ! -f "$kafka/LICENSES.txt" ] || cp "$kafka/LICENSES.txt" "$licences/librdkafka.txt"
[ ! -d "$prefix/share/doc/gmsync-parquet" ] || {
    mv "$prefix/share/doc/gmsync-parquet/copyright" "$licences/duckdb.txt" && rmdir "$prefix/share/doc/gmsync-parquet"
}
{
    echo "This folder has the licence of each part that comes with gmsync. Those below are Debian's builds, unchanged, and"
    echo "https://snapshot.debian.org has their sources. You may replace the libraries in lib/gmsync with builds of your own."
    echo
    dpkg-query --show --showformat '${Package;-32}${source:Package} ${source:Version}\n' "${packages[@]}"
} >"$licences/README"
