#include "policy/backfilling.hpp"

#include <algorithm>

#include "policy/naming.hpp"
#include "policy/pruning.hpp"

namespace gmsync {
namespace {

bool has_column(std::span<const ColumnId> columns, ColumnId id) {
    return std::ranges::count(columns, id) > 0;
}

}  // namespace

Layout with_columns_of_backup(Layout layout, std::span<const SourceColumn* const> columns, const NameRules& rules) {
    for (const SourceColumn* source : columns) {
        if (const auto id = layout.find(source->name)) {
            layout.columns[*id].is_emptied = false;
            continue;
        }
        layout.columns.push_back(new_column(*source, layout, rules));
        layout.columns.back().state = ColumnState::Dropped;
    }
    return layout;
}

Layout reading_only(Layout layout, std::span<const SourceColumn* const> columns) {
    std::vector<ColumnId> ids;
    for (const SourceColumn* column : columns) {
        if (const auto id = layout.find(column->name)) ids.push_back(*id);
    }
    for (Column& column : layout.columns) column.state = ColumnState::Dropped;
    for (const ColumnId id : ids) layout.columns[id].state = ColumnState::Live;
    return layout;
}

FingerprintSpec shared_fingerprint_spec(const TableState& state, std::span<const ColumnId> backup,
                                        std::span<const ColumnId> source) {
    const auto is_missing = [&](ColumnId id) {
        return !has_column(backup, id) || !has_column(source, id) ||
               std::ranges::any_of(state.backups, [&](const Backup& other) { return !has_column(other.columns, id); });
    };
    FingerprintSpec fingerprint_spec = FingerprintSpec::of(state.layout);
    std::erase_if(fingerprint_spec.content, is_missing);
    if (std::ranges::any_of(fingerprint_spec.key, is_missing)) fingerprint_spec.key.clear();
    if (fingerprint_spec.age &&
        !(has_column(backup, *fingerprint_spec.age) && has_column(source, *fingerprint_spec.age)))
        fingerprint_spec.age.reset();
    fingerprint_spec.age_is_created = fingerprint_spec.age_is_created && fingerprint_spec.age;
    return fingerprint_spec;
}

Identity backup_identity(const Layout& layout, const FingerprintSpec& fingerprint_spec, const Schema& backup) {
    if (!fingerprint_spec.age_is_created) return Identity::Key;
    const Column& created = layout.columns[*fingerprint_spec.age];
    const bool converted = created.declared != backup.find(created.source_name)->declared;
    return converted ? Identity::KeyAndConvertedBirth : Identity::KeyAndBirth;
}

Side side_of(const StoredRow& row) {
    if (!row.tombstone) return Side::Live;
    return row.tombstone->reason == name_of(GoneReason::Backfill) ? Side::Backfilled : Side::Gone;
}

void match_candidates(std::span<const BackupCandidate> group, Identity identity,
                      const std::function<void(const BackupCandidate& row, const BackupCandidate* known)>& visit) {
    std::vector<const BackupCandidate*> known;
    std::vector<const BackupCandidate*> rows;
    std::size_t live = 0;
    for (const BackupCandidate& candidate : group) {
        // A row that both the source and the archive have is one row.
        if (candidate.side == Side::Source && live > 0 &&
            candidate.fingerprint.born == group[live - 1].fingerprint.born) {
            --live;
            continue;
        }
        live += candidate.side == Side::Live ? 1 : 0;
        (candidate.side == Side::Backup ? rows : known).push_back(&candidate);
    }
    std::ranges::reverse(known);
    for (const BackupCandidate* row : rows) {
        auto match = std::find_if(known.rbegin(), known.rend(), [&](const BackupCandidate* other) {
            return other->fingerprint.born == row->fingerprint.born;
        });
        if (match == known.rend()) {
            match = std::find_if(known.rbegin(), known.rend(), [&](const BackupCandidate* other) {
                return is_same_row(other->fingerprint, row->fingerprint, identity) || !other->fingerprint.birth();
            });
        }
        visit(*row, match == known.rend() ? nullptr : *match);
        if (match != known.rend()) known.erase(std::next(match).base());
    }
}

BackupAction decide_backup_row(const BackupCandidate& row, const BackupCandidate* known, const TableState& state) {
    if (known != nullptr) return known->side == Side::Backfilled ? BackupAction::Merge : BackupAction::Skip;
    const std::optional<WallTime> born = believable_birth(row.fingerprint, state);
    return born && born < state.layout.horizon ? BackupAction::BeforeHorizon : BackupAction::Add;
}

bool merge_from_backup(StoredRow& row, const Values& values, const Backup& backup, const TableState& state) {
    Instant& latest = row.tombstone.value().time;
    // A row that two backups have is in every backup between them.
    const auto is_settled = [&](ColumnId id) {
        return std::ranges::any_of(state.backups, [&](const Backup& other) {
            return other.taken_at >= backup.taken_at && other.taken_at <= latest && has_column(other.columns, id);
        });
    };
    bool supersedes = backup.taken_at > latest;
    // If two backups have the same time, the values decide, unless ours may have been erased.
    if (backup.taken_at == latest && state.erasures == 0) {
        const auto differing = std::ranges::find_if(
            backup.columns, [&](ColumnId id) { return is_settled(id) && values[id] != row.values[id]; });
        supersedes = differing != backup.columns.end() && values[*differing] > row.values[*differing];
    }
    bool changed = backup.taken_at > latest;
    for (const ColumnId id : backup.columns) {
        if (row.values[id] == values[id] || (!supersedes && is_settled(id))) continue;
        row.values[id] = values[id];
        changed = true;
    }
    latest = std::max(latest, backup.taken_at);
    return changed;
}

std::vector<Gap> gaps_outside(std::span<const Gap> gaps, Instant start, Instant end) {
    std::vector<Gap> rest;
    for (const Gap& gap : gaps) {
        if (gap.start < start) rest.push_back({gap.start, std::min(gap.end, start), gap.found_at});
        if (gap.end > end) rest.push_back({std::max(gap.start, end), gap.end, gap.found_at});
    }
    return rest;
}

}  // namespace gmsync
