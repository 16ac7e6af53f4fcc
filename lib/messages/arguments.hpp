#pragma once

#include "model/message.hpp"

// These refuse a command line: an unknown word, a missing or wrong value, or flags that do not go together.
namespace gmsync::msg {

GMSYNC_MESSAGE(see_help, "see --help");
GMSYNC_MESSAGE(nearest_or_see_help, "the nearest is '{}', or see --help");
GMSYNC_MESSAGE(option_unknown, "unknown option '{}'");
GMSYNC_MESSAGE(command_unknown, "unknown command '{}'");
GMSYNC_MESSAGE(flag_in_mebibytes, "{} (in MiB)");
GMSYNC_MESSAGE(flag_number_outside_range, "{} is '{}'; give a whole number from {} to {}");
GMSYNC_MESSAGE(flag_number_too_small, "{} is '{}'; give a whole number from {} up");
GMSYNC_MESSAGE(flag_missing, "{} is missing");
GMSYNC_MESSAGE(give_table, "give one table's name (`gmsync status` lists them)");
GMSYNC_MESSAGE(give_new_warehouse, "give the new warehouse, as in sqlite:backup.db");
GMSYNC_MESSAGE(give_restored_backup, "give the restored backup, as in mysql://user@host/db");
GMSYNC_MESSAGE(give_age, "give an age, as in 1825d");
GMSYNC_MESSAGE(give_value_file, "give a file that holds the value, or --by-policy");
GMSYNC_MESSAGE(give_destination, "give parquet:DIR, clickhouse://user@host:8123/db or kafka://host:9092");
GMSYNC_MESSAGE(give_time, "give a time, as in 2026-03-01 or yesterday");
GMSYNC_MESSAGE(from_is_after_to, "--from ({}) is after --to ({})");
GMSYNC_MESSAGE(from_is_after_now, "--from ({}) is after now ({})");
GMSYNC_MESSAGE(command_missing, "give a command: {}; see --help");
GMSYNC_MESSAGE(command_takes_one_value,
               "`{}` takes one value, and got another word; put a value that has spaces in quotes");
GMSYNC_MESSAGE(command_takes_only_options,
               "`{}` takes only options, and got another word; name a table with --table, and put a value that has "
               "spaces in quotes");
GMSYNC_MESSAGE(flag_needs_value, "{0} needs a value; give {0} {1}");
GMSYNC_MESSAGE(flag_takes_no_value, "{} takes no value; give it alone, or leave it out");
GMSYNC_MESSAGE(flag_given_twice, "{} is given twice; give it once");
GMSYNC_MESSAGE(flag_empty, "{} is empty; give it a value, or leave it out");
GMSYNC_MESSAGE(flag_not_a_choice, "{} is '{}'; give {} or {}");
GMSYNC_MESSAGE(csv_and_json, "give either --csv or --json");
GMSYNC_MESSAGE(prometheus_and_json, "give either --prometheus or --json");
GMSYNC_MESSAGE(dry_run_and_yes, "give either --dry-run or --yes");
GMSYNC_MESSAGE(age_ambiguous,
               "--older-than: '{0}' could be minutes or months; write a number of days, as in 180d, or {0}in");
GMSYNC_MESSAGE(follow_needs_kafka, "--follow is for Kafka; run this export from cron, after sync");
GMSYNC_MESSAGE(daily_not_for_kafka, "--daily is for Parquet and ClickHouse; Kafka gets events");
GMSYNC_MESSAGE(ddl_needs_lake, "--ddl is for a lake; give --to parquet:DIR");
GMSYNC_MESSAGE(ddl_and_restart, "--ddl only prints; run it without --restart");
GMSYNC_MESSAGE(slot_flags_without_slots, "{} has no replication slots; leave out --slot and --drop-slot");
GMSYNC_MESSAGE(databases_and_other_flags, "--databases only lists them; leave out --check and --write-descriptors");
GMSYNC_MESSAGE(descriptor_folder_empty, "--write-descriptors is empty; give a folder, as in tables.d");
GMSYNC_MESSAGE(sql_and_other_flags, "--sql only prints a query; leave out --csv, --html and --check");
GMSYNC_MESSAGE(retire_needs_condition, "say which versions: give either --unchanged-for DURATION or --where SQL");
GMSYNC_MESSAGE(log_needs_row, "say which row: give --key VALUE, or --match COLUMN=VALUE");
GMSYNC_MESSAGE(match_invalid, "--match is '{}'; write it as COLUMN=VALUE");
GMSYNC_MESSAGE(metastore_needs_lake,
               "--metastore registers the tables of a parquet: lake as it is exported, in place of --ddl");
GMSYNC_MESSAGE(dialect_needs_ddl, "--dialect goes with --ddl, and --location with that or --metastore; add one");
GMSYNC_MESSAGE(bare_date_is_its_end, "a bare date means the end of that day, so add 0:00 for its start");
GMSYNC_MESSAGE(command_takes_no_word, "`{}` takes only options, and got another word; see --help");

}  // namespace gmsync::msg
