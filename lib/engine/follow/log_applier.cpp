#include "engine/follow/log_applier.hpp"

#include <algorithm>

#include "engine/follow/backlog_sorter.hpp"
#include "policy/changes.hpp"
#include "policy/floor.hpp"

namespace gmsync {

WatchedTable watched_columns_of(const TableState& state) {
    const LogCheckpoint& log = state.checkpoint.log.value();
    WatchedTable watched{.table = state.layout.table, .columns = log.columns, .definition = log.definition};
    for (const ColumnId id : state.layout.live_columns()) {
        const auto column =
            std::ranges::find(watched.columns, state.layout.columns[id].source_name, &SourceColumn::name);
        if (column == watched.columns.end())
            throw std::logic_error("a table's place in the log lacks one of its columns");
        watched.wanted.push_back(column - watched.columns.begin());
        if (!state.checkpoint.log->key_is_unenforced && std::ranges::count(state.layout.key, id) > 0)
            watched.key.push_back(watched.wanted.back());
    }
    return watched;
}

LogApplier::LogApplier(TableTransaction& transaction, ChangeWriter& writer, TableState& state, const Zone& zone,
                       std::function<std::optional<WallTime>()> floor)
    : transaction_(transaction),
      writer_(writer),
      state_(state),
      zone_(zone),
      ask_floor_(std::move(floor)),
      fingerprinter_(state.layout, zone),
      completer_(transaction, state.layout, zone) {
    const WatchedTable watched = watched_columns_of(state);
    for (const ColumnId id : state.layout.live_columns()) {
        SourceColumn logged = watched.columns[watched.wanted[widenings_.size()]];
        logged.masks = state.layout.columns[id].masks;
        widenings_.push_back({logged.masked_type(), state.layout.columns[id].type});
    }
}

void LogApplier::apply(LogQueue& queue, const LogQueue::Sink& on_read) {
    constexpr BatchLimit batch{std::size_t{8} << 20U, 32768};
    const auto write_whole = [&](const RowBatch& rows, std::span<const LoggedImage> images) { write(rows, images); };
    // Events have to be numbered in the source's order.
    const bool sorts = queue.has_spilled() && state_.topic.rows != Topic::Rows::Current;
    BacklogSorter sorter(transaction_);
    queue.drain(batch, [&](const RowBatch& logged, std::span<const LoggedImage> images) {
        on_read(logged, images);
        const RowBatch rows = conformed(logged, widenings_, zone_);
        if (sorts && completer_.is_complete(images) && sorter.add(rows, images, fingerprinter_.compute_all(rows)))
            return;
        sorter.take().drain(batch, write_whole);
        completer_.complete(rows, images, write_whole);
    });
    sorter.take().drain(batch, write_whole);
}

void LogApplier::write(const RowBatch& rows, std::span<const LoggedImage> images) {
    fingerprints_ = fingerprinter_.compute_all(rows);
    for (const std::vector<Step>& round : rounds_of(images)) write_round(rows, round);
    writer_.events().flush();
}

/// Puts the steps into as few rounds as it can. A history row that comes back is recognised only among the gone rows of
/// the warehouse, so a step that may add one waits for the round after its key's earlier steps.
std::vector<std::vector<LogApplier::Step>> LogApplier::rounds_of(std::span<const LoggedImage> images) const {
    using Role = LoggedImage::Role;
    struct Last {
        std::size_t round = 0;
        std::optional<std::uint32_t> after;
    };
    std::vector<std::vector<Step>> rounds(1);
    std::map<Hash, Last> last_steps;
    const auto add = [&](const Step& step) {
        if (!state_.layout.is_history()) return rounds.front().push_back(step);
        const auto [entry, is_first] = last_steps.try_emplace(key_of(step));
        Last& last = entry->second;
        const bool may_add_row =
            step.after && (!last.after || !is_same_row(fingerprints_[*step.after], fingerprints_[*last.after],
                                                       identity_of(state_.layout)));
        last = {last.round + (may_add_row && !is_first ? 1 : 0), step.after};
        rounds.resize(std::max(rounds.size(), last.round + 1));
        rounds[last.round].push_back(step);
    };
    for (std::uint32_t row = 0; row < images.size(); ++row) {
        const SourceCommit source_commit{images[row].committed_at, row};
        const bool is_whole = images[row].unknown.empty();
        const Step removal{row, {}, source_commit, is_whole, images[row].has_left_filter, images[row].may_be_filtered};
        if (images[row].role != Role::BeforeUpdate) {
            add(images[row].role == Role::Deleted ? removal : Step{{}, row, source_commit});
        } else if (fingerprints_[row].key == fingerprints_[row + 1].key) {
            // If nothing differs, the update changed only an excluded column.
            if (!is_whole || fingerprints_[row].content != fingerprints_[row + 1].content)
                add({row, row + 1, source_commit, is_whole, false, removal.may_be_filtered});
            ++row;
        } else {
            add(removal);
        }
    }
    return rounds;
}

void LogApplier::write_round(const RowBatch& rows, std::span<const Step> steps) {
    std::vector<Hash> keys;
    for (const Step& step : steps) keys.push_back(key_of(step));
    std::multimap<Hash, LiveRow> live;
    for (const StoredFingerprint& row : transaction_.rows().lookup(Presence::Live, keys))
        live.emplace(row.fingerprint.key, LiveRow{row});

    const Identity identity = identity_of(state_.layout);
    std::vector<Change> changes;
    std::vector<SourceCommit> source_commits;
    for (const Step& step : steps) {
        const auto found = step.before || !state_.layout.key.empty() ? live.lower_bound(key_of(step)) : live.end();
        std::optional<LiveRow> stored;
        if (found != live.end() && found->first == key_of(step)) stored = found->second;
        const bool is_expected = step.before
                                     ? stored && (!step.before_is_whole ||
                                                  stored->fingerprint.content == fingerprints_[*step.before].content)
                                     : !stored;
        has_missed_changes_ = has_missed_changes_ || (!is_expected && !(step.may_be_filtered && !stored));
        // Under a key that the source does not enforce this may be a second row, so it is left to the comparison.
        if (stored && !step.before && state_.checkpoint.log.value().key_is_unenforced) continue;

        const auto [stored_row_is_gone, op] = decide(
            step.after ? std::optional(ComparedRow{fingerprints_[*step.after]}) : std::nullopt,
            stored ? std::optional(ComparedRow{stored->fingerprint}) : std::nullopt, identity, state_.layout.kind);
        if (stored && (stored_row_is_gone || op)) live.erase(found);
        if (stored_row_is_gone) changes.push_back(removal_of(*stored, step));
        if (op) {
            const LiveRow replaced = traits(*op).inserts_row ? LiveRow() : *stored;
            const Fingerprint& fingerprint = fingerprints_[*step.after];
            changes.push_back({.op = *op,
                               .row = *step.after,
                               .replaces = replaced.in_batch,
                               .id = replaced.id,
                               .stored_key = replaced.fingerprint.key.first,
                               .fingerprint = fingerprint});
            live.emplace(fingerprint.key, LiveRow{{.fingerprint = fingerprint}, step.after});
        }
        source_commits.resize(changes.size(), step.source_commit);
    }
    if (changes.empty()) return;
    writer_.next_step();
    writer_.write(rows, changes, std::move(source_commits));
}

std::optional<Purge> LogApplier::early_purge(WallTime now) const {
    // The floor was asked for only if a deleted row was younger than the retention, or that is unknown.
    if (!floor_ || !*floor_ || !youngest_purged_) return std::nullopt;
    return Purge{zone_.wall(transaction_.state().value().checkpoint.data_as_of()), now, **floor_, youngest_purged_};
}

Change LogApplier::removal_of(const LiveRow& stored, const Step& step) {
    const auto floor = [&] {
        if (!floor_) floor_ = ask_floor_();
        return *floor_;
    };
    const auto retention = effective_retention(state_.spec.retention, state_.seen_retention);
    const GoneReason reason = step.has_left_filter ? GoneReason::Filtered
                                                   : logged_gone_reason(stored.fingerprint, retention,
                                                                        zone_.wall(step.source_commit.time), floor);
    if (reason == GoneReason::Purged) youngest_purged_ = std::max(youngest_purged_, stored.fingerprint.birth());
    return {.op = Op::Gone,
            .reason = reason,
            .replaces = stored.in_batch,
            .id = stored.id,
            .stored_key = stored.fingerprint.key.first,
            .fingerprint = stored.fingerprint};
}

}  // namespace gmsync
