#include "engine/seals.hpp"

#include <algorithm>
#include <set>

#include "model/text.hpp"
#include "policy/seal.hpp"

namespace gmsync {
namespace {

bool may_respell(const Layout& old, const Layout& wanted) {
    const auto added = std::span(wanted.columns).subspan(old.columns.size());
    return std::ranges::count(added, ColumnState::Keepsake, &Column::state) > 0 ||
           std::ranges::any_of(old.all_columns(), [&](ColumnId id) {
               return old.columns[id].stored.kind != wanted.columns[id].type.kind;
           });
}

}  // namespace

Seal measure_gone_rows(TableReader& table) {
    Seal seal;
    table.scan_stored({Presence::Gone}, [&](StoredRow&& row) { seal += {1, seal_of(row)}; });
    return seal;
}

Seal measure_closed_versions(TableReader& table, std::optional<std::int64_t> seq) {
    Seal seal;
    table.scan_versions({.order = VersionOrder::Any, .closed_in_seq = seq}, [&](Version&& version) {
        if (!version.is_open()) seal += {1, seal_of(version)};
    });
    return seal;
}

Seal measure_gone_rows(TableReader& table, std::span<const Change> changes, Op op) {
    std::vector<Hash> keys;
    std::set<RowId> ids;
    for (const Change& change : changes) {
        if (change.op != op) continue;
        keys.push_back({change.held_key});
        ids.insert(change.id);
    }
    Seal seal;
    if (keys.empty()) return seal;
    table.scan_stored({Presence::Gone, keys}, [&](StoredRow&& row) {
        if (ids.contains(row.held.id)) seal += {1, seal_of(row)};
    });
    return seal;
}

Seal measure_closed_versions(TableReader& table, std::span<const Change> changes, std::int64_t seq) {
    VersionFilter filter{.order = VersionOrder::Any, .closed_in_seq = seq};
    std::set<RowId> ids;
    for (const Change& change : changes) {
        if (!closes_version(change.op)) continue;
        filter.keys.push_back({change.op == Op::Gone ? change.held_key : change.print.key.first});
        ids.insert(change.id);
    }
    Seal seal;
    if (ids.empty()) return seal;
    table.scan_versions(filter, [&](Version&& version) {
        if (ids.contains(version.row)) seal += {1, seal_of(version)};
    });
    return seal;
}

Seal seal_of_gone(std::span<const StoredRow> rows) {
    Seal seal;
    for (const StoredRow& row : rows) {
        if (row.loss) seal += {1, seal_of(row)};
    }
    return seal;
}

Seal seal_of_closed(std::span<const Version> versions) {
    Seal seal;
    for (const Version& version : versions) {
        if (!version.is_open()) seal += {1, seal_of(version)};
    }
    return seal;
}

std::optional<std::string> describe_breach(Seal recorded, Seal actual, std::string_view noun) {
    if (recorded == actual) return std::nullopt;
    if (recorded.count == actual.count)
        return fmt::format("at least one of its {} was changed", count_of(actual.count, noun));
    return fmt::format("it has {}, where gmsync left {}", count_of(actual.count, noun), with_commas(recorded.count));
}

void reshape_keeping_seals(Load& load, const Layout& wanted, TableState& state) {
    const bool respells = may_respell(state.layout, wanted);
    const bool moves_gone = respells && state.gone.count > 0;
    const bool moves_closed = respells && state.closed.count > 0;
    if (moves_gone) state.gone -= measure_gone_rows(load);
    if (moves_closed) state.closed -= measure_closed_versions(load);
    state.layout = load.reshape(wanted);
    if (moves_gone) state.gone += measure_gone_rows(load);
    if (moves_closed) state.closed += measure_closed_versions(load);
}

}  // namespace gmsync
