#include "engine/log_apply.hpp"

#include <algorithm>

#include "policy/floor.hpp"
#include "policy/pairing.hpp"

namespace gmsync {

WatchedTable watch_of(const TableState& state) {
    WatchedTable watched{state.layout.table, state.checkpoint.log.value().columns};
    for (const ColumnId id : state.layout.live_columns()) {
        const auto column =
            std::ranges::find(watched.columns, state.layout.columns[id].source_name, &SourceColumn::name);
        if (column == watched.columns.end())
            throw std::logic_error("a table's place in the log lacks one of its columns");
        watched.wanted.push_back(column - watched.columns.begin());
    }
    return watched;
}

LogApplier::LogApplier(Load& load, ChangeWriter& writer, TableState& state, const Zone& zone,
                       std::function<std::optional<WallTime>()> floor)
    : load_(load),
      writer_(writer),
      state_(state),
      zone_(zone),
      ask_floor_(std::move(floor)),
      printer_(state.layout, zone),
      completer_(load, state.layout, zone) {
    const WatchedTable watched = watch_of(state);
    for (const ColumnId id : state.layout.live_columns())
        widenings_.push_back({watched.columns[watched.wanted[widenings_.size()]].type, state.layout.columns[id].type});
}

void LogApplier::apply(const RowBatch& logged, std::span<const LoggedImage> images) {
    completer_.complete(conformed(logged, widenings_, zone_), images,
                        [&](const RowBatch& rows, std::span<const LoggedImage> kept) { write(rows, kept); });
}

void LogApplier::write(const RowBatch& rows, std::span<const LoggedImage> images) {
    prints_ = printer_.print_all(rows);
    for (const std::vector<Step>& round : rounds_of(images)) write_round(rows, round);
    writer_.events().flush();
}

/// A write changes a row at most once, so a key's second step goes into the second round, and so on.
std::vector<std::vector<LogApplier::Step>> LogApplier::rounds_of(std::span<const LoggedImage> images) const {
    using Role = LoggedImage::Role;
    struct Last {
        std::size_t round;
        bool added;
    };
    std::vector<std::vector<Step>> rounds;
    std::map<Hash, Last> last_steps;
    const auto add = [&](const Step& step) {
        const auto [entry, is_first] = last_steps.try_emplace(key_of(step), Last{0, step.after.has_value()});
        Last& last = entry->second;
        // Equal rows of a keyless table are different rows, and can come or go together.
        const bool is_another_row = state_.layout.key.empty() && last.added == step.after.has_value();
        last = {last.round + (is_first || is_another_row ? 0 : 1), step.after.has_value()};
        rounds.resize(std::max(rounds.size(), last.round + 1));
        rounds[last.round].push_back(step);
    };
    for (std::uint32_t row = 0; row < images.size(); ++row) {
        const Occasion occasion{images[row].committed_at, row};
        const bool is_whole = images[row].unknown.empty();
        if (images[row].role != Role::BeforeUpdate) {
            add(images[row].role == Role::Deleted ? Step{row, {}, occasion, is_whole} : Step{{}, row, occasion});
        } else if (prints_[row].key == prints_[row + 1].key) {
            // Only an excluded column may have changed.
            if (!is_whole || prints_[row].content != prints_[row + 1].content) add({row, row + 1, occasion, is_whole});
            ++row;
        } else {
            add({row, {}, occasion, is_whole});
        }
    }
    return rounds;
}

void LogApplier::write_round(const RowBatch& rows, std::span<const Step> steps) {
    std::vector<Hash> keys;
    for (const Step& step : steps) keys.push_back(key_of(step));
    std::multimap<Hash, Held> live;
    for (const Held& row : load_.lookup(Presence::Live, keys)) live.emplace(row.print.key, row);

    const Identity identity = identity_of(state_.layout);
    std::vector<Change> changes;
    std::vector<Occasion> occasions;
    for (const Step& step : steps) {
        std::optional<Held> held;
        if (const auto found = live.find(key_of(step));
            found != live.end() && (step.before || !state_.layout.key.empty()))
            held = live.extract(found).mapped();
        const bool is_expected =
            step.before ? held && (!step.before_is_whole || held->print.content == prints_[*step.before].content)
                        : !held;
        saw_surprise_ = saw_surprise_ || !is_expected;
        // Under a key that only the descriptor claims, this may be a second row. The comparison will say so.
        if (held && !step.before && state_.checkpoint.log.value().key_is_claimed) continue;

        const Print* print = step.after ? &prints_[*step.after] : nullptr;
        if (held && print != nullptr && is_same_row(*print, held->print, identity)) {
            if (print->content == held->print.content) continue;
            changes.push_back(
                {.op = Op::Update, .row = *step.after, .id = held->id, .held_key = print->key.first, .print = *print});
        } else {
            if (held) changes.push_back(removal_of(*held, step.occasion.time));
            if (print != nullptr) changes.push_back({.op = Op::Insert, .row = *step.after, .print = *print});
        }
        occasions.resize(changes.size(), step.occasion);
    }
    if (changes.empty()) return;
    writer_.next_step();
    writer_.write(rows, changes, occasions);
}

Change LogApplier::removal_of(const Held& held, Instant time) {
    const auto floor = [&] {
        if (!floor_) floor_ = ask_floor_();
        return *floor_;
    };
    const auto retention = effective_retention(state_.spec.retention, state_.seen_retention);
    return {.op = Op::Gone,
            .reason = logged_gone_reason(held.print, retention, zone_.wall(time), floor),
            .id = held.id,
            .held_key = held.print.key.first,
            .print = held.print};
}

}  // namespace gmsync
