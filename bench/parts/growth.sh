# shellcheck shell=bash disable=SC2034,SC2154
# Jobs that could grow faster than their input, each at one size and at ten times that.

# make_tables COUNT: a database of that many tables, each with one row.
make_tables() {
    mkdir "$work/tables$1"
    for table in $(seq -f 't%g' "$1"); do
        echo '{"kind": "master", "cursor": "utime"}' >"$work/tables$1/$table.json"
        echo "CREATE TABLE $table (id INT PRIMARY KEY, name TEXT, utime DATETIME); INSERT INTO $table VALUES (1, 'a', NOW());"
    done | "${mysql[@]}" "$(create_database "tables$1")"
}

create_database() {
    "${mysql[@]}" -e "DROP DATABASE IF EXISTS $1; CREATE DATABASE $1" && echo "$1"
}

# fill_cards COUNT: each card names a phone number.
fill_cards() {
    "${mysql[@]}" "$(create_database cards)" -e "CREATE TABLE card (cd_id INT PRIMARY KEY, name TEXT) AS
        SELECT seq AS cd_id, CONCAT('call ', 13800000000 + seq) AS name FROM seq_1_to_$1"
    use cards
    cards=("${gmsync[@]}" --table card --tables-dir "$work/cards")
    empty_warehouse
}

# Each phone number is then in a closed version, and no longer in the source.
archive_phone_numbers() {
    fill_cards "$values"
    "${cards[@]}" sync 2>/dev/null
    "${mysql[@]}" cards -e "UPDATE card SET name = 'anonymous'"
    "${cards[@]}" sync --full 2>/dev/null
}

empty_lake() {
    rm -rf "$work/lake"
}

mkdir "$work/cards"
echo '{"cursor": null}' >"$work/cards/card.json"
make_tables 100
make_tables 1000
for warehouse in sqlite postgres; do
    for count in 100 1000; do
        use "tables$count"
        measure "first sync of $count tables" empty_warehouse "${gmsync[@]}" --tables-dir "$work/tables$count" sync
    done

    fill_cards 1000
    "${mysql[@]}" cards -e "UPDATE card SET name = 'new'"
    for day in {1..360}; do
        "${mysql[@]}" cards -e "UPDATE card SET name = 'day $day' WHERE cd_id % 2 = $day % 2"
        "${cards[@]}" zipper --at "$((361 - day))d ago"
        [ "$day" = 36 ] || [ "$day" = 360 ] || continue
        [ "$warehouse" = sqlite ] || ask_warehouse 'VACUUM ANALYZE'
        measure_statements "counting card_df, $day days" true 'SELECT COUNT(*) FROM card_df'
        measure_statements "counting card_di, $day days" true "SELECT COUNT(*) FROM card_di WHERE _gm_op = 'u'"
        measure "first export --daily, $day days" empty_lake "${cards[@]}" export --daily --to "parquet:$work/lake"
    done

    for values in 3000 30000; do
        seq 13800000001 "$((13800000000 + values))" >"$work/values"
        measure "archive erase, $values values" archive_phone_numbers "${cards[@]}" archive erase --value-file "$work/values" --yes
    done
done
"${mysql[@]}" -e 'DROP DATABASE tables100; DROP DATABASE tables1000; DROP DATABASE cards'
empty_lake
print_table 'growth'
