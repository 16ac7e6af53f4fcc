#pragma once

#include "model/message.hpp"

// These say that a table, its descriptor or its columns are not as expected.
namespace gmsync::msg {

GMSYNC_MESSAGE(key_column_excluded, "its descriptor's key names the column '{}', which it also excludes");
GMSYNC_MESSAGE(key_column_missing, "its descriptor's key names the column '{}', which the table does not have");
GMSYNC_MESSAGE(all_columns_excluded, "its descriptor excludes every column");
GMSYNC_MESSAGE(correct_descriptor_key, "correct \"{}\" in {}.json");
GMSYNC_MESSAGE(cursor_is_no_time,
               "its cursor column '{}' cannot hold a time, so every run compares the whole table; in {}.json, set "
               "\"cursor\" to a time column, or to null");
GMSYNC_MESSAGE(cursor_is_missing,
               "its cursor column '{}' is missing, so every run compares the whole table; in {}.json, set \"cursor\" "
               "to a time column, or to null");
GMSYNC_MESSAGE(
    history_kind_changed,
    "it is archived as a history table, and as a {} table it would lose the rows that the source has purged");
GMSYNC_MESSAGE(
    cursor_values_unusable,
    "its cursor column '{}' holds hardly any past times or distinct ids, so every run compares the whole table");
GMSYNC_MESSAGE(cursor_out_of_order,
               "its cursor column '{}' does not only increase, as new rows came below it, so runs compare the whole "
               "table until they come in order");
GMSYNC_MESSAGE(watched_values_unusable,
               "its watched column '{}' holds hardly any past times, so every run compares the whole table");
GMSYNC_MESSAGE(set_other_cursor, "in {}.json, set \"cursor\" to a time column, to an increasing id, or to null");
GMSYNC_MESSAGE(looks_like_history,
               "it looks like history, but as a master table it loses the rows that the source purges");
GMSYNC_MESSAGE(describe_as_history, "to keep them, set \"kind\": \"history\" and \"created\": \"{1}\" in {0}.json");
GMSYNC_MESSAGE(mass_delete_of_history,
               "the source has {0}, down from {1}, so {2} were not applied (inserts and updates were); it looks like "
               "history, so to keep those rows set \"kind\": \"history\" and \"created\": \"{4}\" in {3}.json, or to "
               "drop them run `gmsync sync --table {3} --accept-deletes`");
GMSYNC_COUNTED_MESSAGE(rows_recovered_from_zipper,
                       "{} row that it lost before it was a history table is back from its zipper, as a gone row",
                       "{} rows that it lost before it was a history table are back from its zipper, as gone rows");
GMSYNC_MESSAGE(set_kind_to_history, "set \"kind\": \"history\" in {}.json");
GMSYNC_MESSAGE(columns_changed, "its columns changed: {}");
GMSYNC_MESSAGE(unknown_table, "there is no table '{}'");
GMSYNC_MESSAGE(nearest_name, "the nearest name is '{}'");
GMSYNC_MESSAGE(inspect_lists_tables, "`gmsync inspect` lists the source's tables");
GMSYNC_MESSAGE(column_renamed,
               "the column '{}' is stored as '{}', as its own name is reserved, taken or too long in the warehouse");
GMSYNC_MESSAGE(column_type_unknown,
               "the column '{}' has the type {}, which gmsync does not know; it is copied as text");
GMSYNC_MESSAGE(column_returned, "the column '{}' is back; what it held before is kept in '{}'");
GMSYNC_MESSAGE(
    table_renamed,
    "it is stored as '{}', as its own name, or its zipper's, is reserved, taken or too long in the warehouse");
GMSYNC_MESSAGE(table_and_kind_disagree,
               "no table that --table names is of the kind that --kind asks for; leave one out");
GMSYNC_MESSAGE(table_absent_from_source,
               "the source no longer has it, or this account may no longer read it; its copy is kept. Grant SELECT on "
               "it again, or set \"enabled\": false in {}.json");
GMSYNC_MESSAGE(table_has_no_zipper,
               "{0} has no zipper; `gmsync history show --table {0}` prints its rows. To start one, set \"zipper\": "
               "true in {0}.json and sync it");
GMSYNC_MESSAGE(first_load_unfinished, "its first load is not finished; run `gmsync sync`");
GMSYNC_MESSAGE(
    key_not_unique,
    "its descriptor's key is not unique: more than one row has {}; add columns to \"key\" in {}.json, or remove it");
GMSYNC_MESSAGE(column_added, "new column {} {}");
GMSYNC_MESSAGE(column_dropped, "dropped column {}");
GMSYNC_MESSAGE(column_retyped, "type of {}: {} → {}");
GMSYNC_MESSAGE(column_has_new_name, "{} is now called {}");
GMSYNC_MESSAGE(column_remasked, "another mask for {}");

}  // namespace gmsync::msg
