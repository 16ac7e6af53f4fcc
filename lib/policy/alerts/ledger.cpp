#include "policy/alerts/ledger.hpp"

#include <algorithm>

#include "messages/alerts.hpp"

namespace gmsync {
namespace {

/// A nightly job starts a little earlier or later each night, and must not miss its reminder by seconds.
constexpr Duration reminder_period = one_day - std::chrono::minutes(5);
/// An alert flaps from this many firings in a day.
constexpr std::size_t firings_of_flapping = 3;
/// A claim outlasts the sending, and then lapses, since its run may have been killed.
constexpr Duration longest_claim = std::chrono::seconds(20);
/// The log of runs goes by the source's clock.
constexpr Duration tolerated_clock_skew = std::chrono::minutes(5);
constexpr Duration alert_lifetime = 35 * one_day;
constexpr std::size_t most_held_bytes = 1000;

AlertRecord* find_record(AlertLedger& ledger, const AlertKey& key) {
    const auto found = std::ranges::find(ledger, key, &AlertRecord::key);
    return found == ledger.end() ? nullptr : &*found;
}

std::size_t firings_in_last_day(const AlertRecord& record, Instant now) {
    return std::ranges::count_if(record.firings, [&](Instant time) { return now - time < one_day; });
}

bool is_flapping(const AlertRecord& record, Instant now) {
    return traits(record.key.code).can_flap && firings_in_last_day(record, now) >= firings_of_flapping;
}

/// Tells whether another alert has told of the same trouble: an outage, of the tables that it failed, or another job,
/// of the same damage.
bool is_covered(const AlertLedger& ledger, const AlertFinding& finding, Instant now) {
    return std::ranges::any_of(ledger, [&](const AlertRecord& other) {
        const AlertKey& key = other.key;
        if (finding.key.code == AlertCode::Damaged) {
            return key.code == AlertCode::Damaged && key.table == finding.key.table && key != finding.key &&
                   !other.cleared_at && now - other.seen_at < 2 * one_day;
        }
        const bool stopped_every_table =
            key.table.empty() && (key.subject == AlertSubject::Source || key.subject == AlertSubject::Warehouse ||
                                  key.subject == AlertSubject::Sync);
        return stopped_every_table && finding.logged_at && *finding.logged_at <= other.seen_at + tolerated_clock_skew;
    });
}

void note_firing(AlertRecord& record, Instant now) {
    record.firings.push_back(now);
    if (record.firings.size() > firings_of_flapping + 1) record.firings.erase(record.firings.begin());
}

void enter_finding(AlertLedger& ledger, const AlertFinding& finding, const std::string& words, Instant now) {
    AlertRecord* known = find_record(ledger, finding.key);
    const bool is_open = known != nullptr && !known->cleared_at;
    if (known != nullptr && finding.logged_at && known->cleared_at > finding.logged_at) return;
    if ((!is_open || finding.logged_at) && is_covered(ledger, finding, now)) return;

    AlertRecord& record =
        known != nullptr ? *known : ledger.emplace_back(AlertRecord{.key = finding.key, .since = now});
    if (record.told == AlertState::Resolved && record.cleared_at) {
        record.told.reset();
        record.since = now;
    }
    // Whoever has mended one cause of a failure needs to hear of the next.
    const std::string cause(finding.message.text().code);
    const bool has_new_cause =
        is_open && finding.key.code == AlertCode::Failed && !finding.logged_at && cause != record.cause;
    record.cause = finding.logged_at && is_open ? record.cause : cause;
    // An occurrence that still waits to be told is not replaced by the next one.
    const bool adds_to_untold = is_open && finding.is_occurrence && (!record.told || record.has_recurred);
    if (!adds_to_untold) {
        record.words = words;
    } else if (record.words.size() < most_held_bytes && record.words.find(words) == std::string::npos) {
        record.words += " | " + words;
    }
    if (!is_open || finding.is_occurrence || has_new_cause) note_firing(record, now);
    record.has_recurred = record.has_recurred || ((finding.is_occurrence || has_new_cause) && record.told);
    record.cleared_at.reset();
    record.seen_at = now;
}

/// Only the end of a flapping alert is held back, so that no channel shows a problem as resolved while it lasts.
std::optional<NoticeKind> due_notice(const AlertRecord& record, Instant now) {
    if (record.claimed_at && abs(now - *record.claimed_at) < longest_claim) return std::nullopt;
    if (record.cleared_at) {
        if (!record.told) return NoticeKind::EndedUntold;
        const bool is_held = is_flapping(record, now) && abs(now - *record.cleared_at) < calm_after_flapping;
        return record.told == AlertState::Resolved || is_held ? std::nullopt : std::optional(NoticeKind::Ended);
    }
    if (record.told != AlertState::Firing)
        return is_flapping(record, now) ? NoticeKind::BeganFlapping : NoticeKind::Began;
    if (record.has_recurred) {
        const bool is_held =
            firings_in_last_day(record, now) > firings_of_flapping && now - record.told_at < reminder_period;
        return is_held ? std::nullopt : std::optional(NoticeKind::Began);
    }
    return record.seen_at - record.told_at >= reminder_period ? std::optional(NoticeKind::Reminder) : std::nullopt;
}

}  // namespace

Observation with_news(Observation seen, AlertMemory& memory) {
    if (seen.archive_age == ArchiveAge::New && memory.has_seen_archive)
        seen.found.push_back({{AlertSubject::Warehouse, AlertCode::Damaged}, msg::archive_begun_again(), true});
    memory.has_seen_archive = memory.has_seen_archive || seen.archive_age;
    if (!seen.undescribed_tables) return seen;
    for (const std::string& table : *seen.undescribed_tables) {
        if (memory.undescribed_tables && !memory.undescribed_tables->contains(table))
            seen.found.push_back(
                {{AlertSubject::Sync, AlertCode::NewTable, table}, msg::new_table_undescribed(), true});
    }
    memory.undescribed_tables = seen.undescribed_tables;
    return seen;
}

void enter_observation(AlertLedger& ledger, const Observation& seen, const AlertWording& words, Instant now) {
    std::set<AlertKey> cleared = seen.cleared;
    for (const AlertFinding& finding : seen.found) cleared.erase(finding.key);
    for (AlertRecord& record : ledger) {
        const auto success = seen.logged_successes.find(record.key);
        const bool has_succeeded_since = success != seen.logged_successes.end() && success->second > record.seen_at;
        if (!record.cleared_at && (cleared.contains(record.key) || has_succeeded_since)) record.cleared_at = now;
        // A clock that was once far ahead must not put off the reminders.
        record.told_at = std::min(record.told_at, now);
    }
    for (const AlertFinding& finding : seen.found) enter_finding(ledger, finding, words(finding.message), now);
}

std::vector<Notice> claim_notices(AlertLedger& ledger, Instant now) {
    std::vector<Notice> notices;
    for (AlertRecord& record : ledger) {
        const std::optional<NoticeKind> kind = due_notice(record, now);
        if (!kind) continue;
        record.claimed_at = now;
        notices.push_back(
            {record.key, *kind, record.words, std::max(record.cleared_at.value_or(now) - record.since, Duration(0))});
    }
    return notices;
}

void settle_notices(AlertLedger& ledger, std::span<const Notice> notices, NoticeFate fate, Instant now) {
    for (const Notice& notice : notices) {
        AlertRecord* record = find_record(ledger, notice.key);
        if (record == nullptr) continue;
        record->claimed_at.reset();
        if (fate == NoticeFate::Undelivered) continue;
        record->told = notice.state();
        record->told_at = now;
        // Another run may have added an occurrence while this one was sending.
        record->has_recurred = record->words.starts_with(notice.words + " | ");
    }
}

void forget_old_alerts(AlertMemory& memory, Instant now) {
    for (auto& [channel, ledger] : memory.channels)
        std::erase_if(ledger, [&](const AlertRecord& record) { return now - record.seen_at > alert_lifetime; });
    std::erase_if(memory.channels, [](const auto& entry) { return entry.second.empty(); });
}

}  // namespace gmsync
