#pragma once

#include "model/message.hpp"

// These are the words of alerts, of their settings, and of the services that carry them.
namespace gmsync::msg {

GMSYNC_MESSAGE(alert_headline, "[gmsync] {}: {}");
GMSYNC_COUNTED_MESSAGE(alert_problems, "{} problem", "{} problems");
GMSYNC_COUNTED_MESSAGE(alert_notices, "{} notice", "{} notices");
GMSYNC_MESSAGE(alerts_resolved, "{} resolved");
GMSYNC_MESSAGE(alert_line, "[{}] {}");
GMSYNC_MESSAGE(alert_label_of_reminder, "{}, first seen {} ago");
GMSYNC_MESSAGE(alerts_left_out, "… and {} more; see `gmsync status` and the job's output");

GMSYNC_MESSAGE(alert_damaged, "damaged");
GMSYNC_MESSAGE(alert_unreachable, "{} unreachable");
GMSYNC_MESSAGE(alert_failed, "{} failed");
GMSYNC_MESSAGE(alert_gap, "gap");
GMSYNC_MESSAGE(alert_stale, "stale");
GMSYNC_MESSAGE(alert_rows_deleted, "rows deleted");
GMSYNC_MESSAGE(alert_retention_cut, "retention cut");
GMSYNC_MESSAGE(alert_sensitive_column, "sensitive column");
GMSYNC_MESSAGE(alert_schema_changed, "schema changed");
GMSYNC_MESSAGE(alert_new_table, "new table");
GMSYNC_MESSAGE(alert_test, "test");
GMSYNC_MESSAGE(alert_resolved, "resolved");

GMSYNC_MESSAGE(subject_source, "source");
GMSYNC_MESSAGE(subject_warehouse, "warehouse");
GMSYNC_MESSAGE(subject_database, "database");
GMSYNC_MESSAGE(subject_sync, "sync");
GMSYNC_MESSAGE(subject_follow, "follow");
GMSYNC_MESSAGE(subject_export, "export to {}");
GMSYNC_MESSAGE(subject_destination, "destination {}");
GMSYNC_MESSAGE(subject_backup, "backup");
GMSYNC_MESSAGE(subject_check, "archive check");
GMSYNC_MESSAGE(subject_status, "status check");
GMSYNC_MESSAGE(subject_catalog, "catalog collection");
GMSYNC_MESSAGE(subject_system, "system");

GMSYNC_MESSAGE(reachable_again, "the {} can be reached again, after {}");
GMSYNC_MESSAGE(fails_no_more, "the {} no longer fails, after {}");
GMSYNC_MESSAGE(damaged_no_more, "the damage is no longer found");
GMSYNC_MESSAGE(stale_no_more, "it is no longer stale");
GMSYNC_MESSAGE(slot_within_limit, "the slot {} is no longer over the limit");
GMSYNC_MESSAGE(gap_settled, "its gap is closed, acknowledged or over a week old");
GMSYNC_MESSAGE(incident_settled, "the finding '{}' is acknowledged or over a week old");
GMSYNC_MESSAGE(alert_was_untold, "{}. This could not be sent at the time: {}");
GMSYNC_MESSAGE(alert_flaps, "{}. This comes and goes, so no more is said until it has stayed away for {}");

GMSYNC_MESSAGE(server_words_left_out,
               "the server's words may quote a row, so read them in `gmsync status` or the job's output");
GMSYNC_MESSAGE(acknowledge_to_silence, "{}; `gmsync status --ack --table {}` acknowledges this");
GMSYNC_MESSAGE(archive_follows_columns, "the archive has followed; check the reports and exports that read it");
GMSYNC_MESSAGE(new_table_archived, "it is archived from now on; `gmsync inspect` shows how");
GMSYNC_MESSAGE(new_table_undescribed,
               "it is new in the source, and is not archived; to keep it, give it a descriptor or run `gmsync sync "
               "--all`");
GMSYNC_MESSAGE(slot_over_limit,
               "the slot {0} holds {1} MiB of WAL on the source, which is over the limit; start `gmsync follow`, or "
               "run `gmsync follow --drop-slot --slot {0}`");
GMSYNC_MESSAGE(nothing_synced_yet, "none of the chosen tables has been synced yet; run `gmsync sync`");
GMSYNC_MESSAGE(test_alert, "this site's alerts will arrive here; nothing needs to be done");

GMSYNC_MESSAGE(channel_name, "notify {} ({})");
GMSYNC_MESSAGE(alert_not_sent, "{}: the alert was not sent, and the next run tries again: {}");
GMSYNC_MESSAGE(channel_unusable, "{}: no alert can be sent: {}");
GMSYNC_MESSAGE(heartbeat_not_sent, "heartbeat_url was not fetched: {}");
GMSYNC_MESSAGE(test_sent, "{}: the test message was accepted");
GMSYNC_MESSAGE(test_not_sent, "{}: the test message was not sent: {}");
GMSYNC_MESSAGE(no_channel_set,
               "there is nowhere to send a test; put a list such as \"notify\": [{{\"type\": \"dingtalk\", "
               "\"url_file\": \"ding.url\"}}] in the config file");
GMSYNC_MESSAGE(test_notify_stands_alone, "--test-notify only sends a test; give --check, --ack or --prometheus alone");
GMSYNC_MESSAGE(alert_memory_unusable,
               "cannot remember alerts in {}: {}; each run repeats them until this user can write there, or "
               "\"state_dir\" names another folder");

GMSYNC_MESSAGE(service_silent, "no answer in time");
GMSYNC_MESSAGE(service_not_reached, "the service was not reached ({})");
GMSYNC_MESSAGE(check_url_and_proxy, "check its URL, the network and any proxy");
GMSYNC_MESSAGE(service_untrusted,
               "the service's certificate is not trusted ({}); name its authority in \"ca_file\" or SSL_CERT_FILE");
GMSYNC_MESSAGE(service_answered_status, "the service answered with HTTP {}");
GMSYNC_MESSAGE(service_refused, "the service answered: {} (error {})");
GMSYNC_MESSAGE(service_answered_otherwise, "the answer is not one that {} gives");
GMSYNC_MESSAGE(check_service_url, "check its URL");
GMSYNC_MESSAGE(check_robot_url, "check its URL, and that the robot is still in the group");
GMSYNC_MESSAGE(check_robot_security,
               "check the robot's security settings: its secret and this host's clock, its keyword (every message has "
               "\"gmsync\"), or its list of addresses");
GMSYNC_MESSAGE(service_limits_rate, "it takes only so many messages a minute, so give gmsync a robot of its own");
GMSYNC_MESSAGE(service_is_down, "it seems to be down");
GMSYNC_MESSAGE(mail_login_refused,
               "the mail server refused the login; check \"user\" and the password, for which many providers want an "
               "app password");
GMSYNC_MESSAGE(mail_without_tls,
               "the mail server offers no STARTTLS, so nothing was sent; use smtps://, or set \"starttls\": "
               "\"disabled\" to send in clear");
GMSYNC_MESSAGE(mail_refused,
               "the mail server refused the message with code {}; check \"from\" and \"to\", and whether it wants a "
               "\"user\"");

GMSYNC_MESSAGE(key_takes_objects, "{} must be a list of objects, such as {}");
GMSYNC_MESSAGE(entry_of_list, "{}, entry {}");
GMSYNC_MESSAGE(channel_lacks_key, "{} has no \"{}\"; add it");
GMSYNC_MESSAGE(channel_lacks_url, "{} has no URL; add \"url_file\" or \"url\"");
GMSYNC_MESSAGE(key_not_for_channel, "{} does not apply to the type {}; remove it");
GMSYNC_MESSAGE(key_and_its_file, "{0}: \"{1}_file\" is set too; remove one of the two");
GMSYNC_MESSAGE(channel_set_twice, "{} repeats an earlier entry; remove it");
GMSYNC_MESSAGE(secret_file_missing,
               "{}: the file that it names does not exist; give a file's path, which if relative starts in {}");
GMSYNC_MESSAGE(secret_file_invalid, "{}: {} must hold the value alone, as one line");
GMSYNC_MESSAGE(service_url_invalid, "{}: the URL must begin with {}:// or {}://, name a host, and have no blanks");
GMSYNC_MESSAGE(mail_address_invalid, "{} must hold bare addresses in ASCII, such as ops@example.com");
GMSYNC_MESSAGE(mail_login_incomplete, "{}: \"user\" and a password go together; add the other");
GMSYNC_MESSAGE(archive_begun_again,
               "the warehouse was gone or empty, and a sync has begun a new archive in its place; unless that was "
               "meant, stop cron, move the new one away, and run `gmsync archive restore`");
GMSYNC_MESSAGE(webhook_is_robot,
               "it answered with the errcode {}, as a chat's robot does; set \"type\" to dingtalk or wecom");
GMSYNC_MESSAGE(list_deleted_rows, "{}, and `gmsync history changes --table {} --from '7d ago'` lists the rows");

}  // namespace gmsync::msg
