#pragma once

#include "model/message.hpp"

// These are about what a site allows the archive to store, and under which names.
namespace gmsync::msg {

GMSYNC_MESSAGE(no_mask_key, "no key is set");
GMSYNC_MESSAGE(hash_needs_key, "its column '{}' is to be hashed, but {}");
GMSYNC_MESSAGE(set_mask_key,
               "set \"mask_key_file\" in the config file to the file that holds the archive's key; for a first one, "
               "run `openssl rand -hex -out mask.key 32 && chmod 600 mask.key`");
GMSYNC_MESSAGE(mask_key_unreadable, "the key cannot be read: {}");
GMSYNC_MESSAGE(another_mask_key,
               "the mask key is not the one that {} was hashed with, so its values would no longer match; put the "
               "archive's key back in \"mask_key_file\" or GMSYNC_MASK_KEY");
GMSYNC_MESSAGE(hashing_failed, "OpenSSL cannot compute HMAC-SHA-256");
GMSYNC_MESSAGE(key_needs_hash, "its key column '{}' is masked in a way that makes different rows look the same");
GMSYNC_MESSAGE(hash_or_keep,
               "in {0}.json, mask it with \"mask\": {{\"{1}\": \"hash\"}}, or spare it with \"keep\": [\"{1}\"]");
GMSYNC_MESSAGE(time_column_masked, "its column '{}' is masked, but is needed as a time");
GMSYNC_MESSAGE(keep_or_other_column, "in {0}.json, spare it with \"keep\": [\"{1}\"], or name another time column");
GMSYNC_MESSAGE(filter_column_missing, "\"only\" goes by the column '{}', which the table does not have");
GMSYNC_MESSAGE(filter_column_lost,
               "it was filtered by the column '{}', which the table no longer has, so every row would be archived");
GMSYNC_MESSAGE(correct_filter, "correct \"only\" in {}.json, or under \"defaults\" in the config file");
GMSYNC_MESSAGE(filter_value_no_number, "\"only\" lists '{}' for the column '{}', which holds numbers");
GMSYNC_MESSAGE(table_not_filtered,
               "it has no column '{}', so the \"only\" of \"defaults\" does not apply, and it is copied whole");
GMSYNC_MESSAGE(filter_or_disable,
               "if it holds rows that must not be stored, give {}.json an \"only\" of its own, or \"enabled\": false");
GMSYNC_MESSAGE(filter_matches_no_row, "none of its rows passes \"only\"");
GMSYNC_MESSAGE(check_filter_values, "check the values, in which letter case counts");

GMSYNC_MESSAGE(pattern_unmatched, "'{}' in \"{}\" of {}.json matches no column");
GMSYNC_MESSAGE(correct_or_remove_pattern, "correct or remove it; the nearest column is '{}'");

GMSYNC_MESSAGE(a_password, "passwords");
GMSYNC_MESSAGE(a_token, "tokens or secret keys");
GMSYNC_MESSAGE(a_phone_number, "phone numbers");
GMSYNC_MESSAGE(an_email_address, "e-mail addresses");
GMSYNC_MESSAGE(an_id_card, "ID card numbers");
GMSYNC_MESSAGE(a_bank_card, "bank card numbers");
GMSYNC_MESSAGE(sensitive_by_name, "{} is named as if it held {}, and is stored in clear");
GMSYNC_MESSAGE(sensitive_by_values, "{} holds what looks like {}, and is stored in clear");
GMSYNC_MESSAGE(mask_it, "to mask it, add \"mask\": {{\"{}\": \"{}\"}} to tables.d/{}.json");
GMSYNC_MESSAGE(sensitive_place, "{} ({})");
GMSYNC_MESSAGE(sensitive_columns_stored,
               "it stores in clear what looks sensitive: {}; `gmsync inspect` prints the masks to paste, and `gmsync "
               "archive erase --by-policy` then applies them to what is stored");

GMSYNC_MESSAGE(masks_changed,
               "the masks of {} have changed; live rows follow them from now on, and older rows only after `gmsync "
               "archive erase --by-policy --yes`");
GMSYNC_MESSAGE(masks_lifted, "no mask applies to {} any more, so its values are now stored in clear");
GMSYNC_MESSAGE(filter_lifted, "it is no longer filtered by {}, so the other rows are now stored too");
GMSYNC_MESSAGE(put_policy_back,
               "if that is a mistake, check which config file this run found, put the policy back, sync, and run "
               "`gmsync archive erase --by-policy --yes`");
GMSYNC_MESSAGE(put_filter_back, "if that is a mistake, check which config file this run found, and put \"only\" back");
GMSYNC_MESSAGE(
    masked_column_may_be_renamed,
    "its masked column '{}' is missing, and '{}', which may be that one under another name, would be stored in clear");
GMSYNC_MESSAGE(
    mask_rename_or_keep,
    "in {0}.json, pair the two in \"renamed_columns\", or mask '{1}' too, or allow it with \"keep\": [\"{1}\"]");
GMSYNC_MESSAGE(policy_entry, "\"{}\" of '{}'");
GMSYNC_MESSAGE(renamed_without_policy,
               "it would be stored without the policy of {}, which seems to be its earlier name: {}");
GMSYNC_MESSAGE(copy_policy,
               "put those settings in {0}.json, with \"renamed_from\": \"{1}\"; if it is another table, give it a "
               "descriptor without that key");
GMSYNC_MESSAGE(rows_beyond_policy,
               "older rows hold more than the policy allows, in {}; to apply it to them, run `gmsync archive erase "
               "--by-policy --table {} --yes`");
GMSYNC_MESSAGE(sync_policy_first,
               "the policy for its column '{}' has changed since its last sync; run `gmsync sync --table {}` first");
GMSYNC_MESSAGE(column_cannot_be_retyped, "its column '{}' cannot be given a type that holds its masked values");
GMSYNC_MESSAGE(value_file_and_policy, "give either --value-file or --by-policy");

GMSYNC_MESSAGE(stored_name_changed,
               "\"prefix\" or \"target\" now names the table {} '{}', but the warehouse has it as '{}'; set it back, "
               "or move to the new names with `gmsync archive copy --to NEW_WAREHOUSE`");
GMSYNC_MESSAGE(table_was_renamed, "it goes on with the history of {}, and is called '{}' in the warehouse");
GMSYNC_MESSAGE(table_to_be_renamed, "a real run goes on with the history of {}, and syncs it");
GMSYNC_MESSAGE(restart_for_renamed_table,
               "{} has a \"renamed_from\", so it is followed only after `gmsync follow` is started again");
GMSYNC_MESSAGE(both_names_archived,
               "it is archived beside {0}, its earlier name; to go on with that one's history instead, run `gmsync "
               "archive forget --table {1} --yes`, which drops what it has gained under this name, and sync again");
GMSYNC_MESSAGE(table_likely_renamed, "it is no longer in the source, but {} has the same columns");
GMSYNC_MESSAGE(set_renamed_from,
               "if it was renamed, give tables.d/{0}.json the settings that it had, and \"renamed_from\": \"{1}\"");
GMSYNC_MESSAGE(column_likely_renamed, "its column '{}' went as '{}' came, with the same type");
GMSYNC_MESSAGE(set_renamed_columns,
               "if it was renamed, keep its history in one column with \"renamed_columns\": {{\"{}\": \"{}\"}} in "
               "tables.d/{}.json");
GMSYNC_MESSAGE(column_history_joined, "its column '{}' now also has the values that older rows had in '{}'");
GMSYNC_MESSAGE(view_not_in_log, "it is a view");
GMSYNC_MESSAGE(mask_key_file_missing, "the file that \"mask_key_file\" names does not exist");

}  // namespace gmsync::msg
