#include "engine/table_verify.hpp"

#include <future>
#include <set>

#include "engine/matching.hpp"
#include "engine/samples.hpp"
#include "policy/evolution.hpp"

namespace gmsync {
namespace {

using Health = AuditedRow::Health;

struct SourceEntry {
    Print print;
    Hash key;        ///< under the table's next layout
    WallTime stamp;  ///< its cursor's; the latest of all if that is empty
};

struct HeldEntry {
    Print print;
    RowId id;
    Hash stored_key;
    Health health;

    [[nodiscard]] Held held() const { return {id, {.key = stored_key}}; }
};

class TableVerify {
public:
    TableVerify(TableReader& table, Snapshot& snapshot, const TableSpec& spec, const NameRules& rules,
                const Workspace& workspace)
        : table_(table),
          state_(table.state().value()),
          workspace_(workspace),
          roles_(assign_roles(spec, snapshot.schema())),
          evolution_(evolve(state_, spec, snapshot.schema(), roles_, rules, workspace.zone)),
          recipe_(evolution_.bridge.value_or(Recipe::of(evolution_.layout))),
          source_(snapshot, evolution_.layout, workspace, state_.live_rows),
          matching_(workspace.budget.chunk_bytes),
          last_run_(workspace.zone.wall(state_.checkpoint.clock.now)),
          now_(workspace.zone.wall(snapshot.clock().now)) {}

    VerifiedTable run() {
        if (!std::ranges::includes(state_.layout.live_columns(), recipe_.content)) {
            throw Error(Fault::Failed, "it has no column left in common with its copy; sync it first");
        }
        Verification result{.table = state_.layout.table, .pending_schema_changes = evolution_.changes};
        auto held_side = std::async(std::launch::async, [this] { read_warehouse(); });
        result.source_rows = read_source();
        held_side.get();

        matching_.pair_all(evolution_.identity, [this](const auto* source, const auto* held) { judge(source, held); });
        result.pending = changed_ + settle_by_counts();
        result.found = explain(tally_, table_, source_, evolution_.layout, workspace_.zone);
        const bool has_moved_on = result.pending > 0 || !evolution_.changes.empty();
        result.verdict = !result.found.empty() ? Verdict::Damaged : has_moved_on ? Verdict::Pending : Verdict::Ok;
        const std::int64_t unaccounted = result.count(Damage::Missing) - (unheld_ - born_since_);
        return {std::move(result), state_.layout.is_history() ? std::max<std::int64_t>(unaccounted, 0) : 0};
    }

private:
    std::int64_t read_source() {
        Printer printer(recipe_, source_.columns(), workspace_.zone);
        Printer next_printer(evolution_.layout, workspace_.zone);
        const auto cursor = id_in(evolution_.layout, roles_.cursor);
        const std::size_t position = cursor ? position_of(*cursor, source_.columns()) : 0;
        std::int64_t count = 0;
        source_.read({}, "verifying", [&](RowBatch&& rows) {
            for (std::size_t row = 0; row < rows.rows(); ++row, ++count) {
                const Print print = printer.print(rows, row);
                const auto stamp = cursor ? read_stamp(rows.at(row, position), workspace_.zone) : std::nullopt;
                matching_.add_source({print, evolution_.bridge ? next_printer.print(rows, row).key : print.key,
                                      stamp.value_or(WallTime::max())});
            }
        });
        return count;
    }

    void read_warehouse() {
        std::function<std::vector<Print>(const RowBatch&)> across_the_change;
        const std::vector<ColumnId> columns = state_.layout.live_columns();
        Printer printer(recipe_, columns, workspace_.zone);
        std::vector<Widening> widenings;
        for (const ColumnId id : columns)
            widenings.push_back({state_.layout.columns[id].type, evolution_.layout.columns[id].type});
        if (evolution_.bridge) {
            across_the_change = [&](const RowBatch& rows) {
                return printer.print_all(conformed(rows, widenings, workspace_.zone));
            };
        }
        Tally foreign;
        tally_ = audit_held(table_, state_, workspace_, across_the_change, [&](const AuditedRow& row) {
            // Kept out of the matching, where a copy could take the place of the row that it was made from.
            if (row.health == Health::Foreign) return foreign.add(Damage::Extra, {row.recorded.id, row.actual});
            HeldEntry entry{row.compared, row.recorded.id, row.recorded.print.key, row.health};
            if (row.health == Health::Altered && !evolution_.bridge) entry.print.born = row.recorded.print.born;
            if (row.health != Health::Lost || !evolution_.bridge) matching_.add_held(entry);
        });
        tally_.entries.merge(foreign.entries);
    }

    void judge(const SourceEntry* source, const HeldEntry* held) {
        const bool is_held = held != nullptr && held->health != Health::Lost;
        own_rows_ += is_held ? 1 : 0;
        if (!is_held) {
            if (source != nullptr) note_unheld(*source, held != nullptr);
        } else if (held->health == Health::Altered) {
            tally_.add(Damage::Different, held->held());
        } else if (source == nullptr) {
            unsourced_.add(Damage::Extra, held->held());
        } else if (source->print.content != held->print.content) {
            ++changed_;
        }
    }

    /// The likeliest to be missing, rather than new, are those that left a trace, and then the oldest.
    void note_unheld(const SourceEntry& row, bool left_a_trace) {
        ++unheld_;
        born_since_ += row.print.born > last_run_ && row.print.born <= now_ ? 1 : 0;
        oldest_unheld_.emplace(left_a_trace ? WallTime::min() : row.stamp, row.key);
        if (oldest_unheld_.size() > Tally::most_samples) oldest_unheld_.erase(std::prev(oldest_unheld_.end()));
    }

    /// A row on one side only may be the source's doing. It is damage as far as the warehouse has more or fewer rows
    /// than the last run left. Returns how many are not.
    std::int64_t settle_by_counts() {
        const std::int64_t lost = std::max<std::int64_t>(state_.live_rows - own_rows_, 0);
        const std::int64_t surplus = std::max<std::int64_t>(own_rows_ - state_.live_rows, 0);
        const Tally::Entry& unsourced = unsourced_.entries[Damage::Extra];
        if (lost > 0) {
            Tally::Entry& missing = tally_.entries[Damage::Missing] = {.count = lost};
            for (const auto& [stamp, key] : oldest_unheld_) {
                const bool is_likely = stamp <= last_run_ || unheld_ <= lost;
                if (is_likely && std::ssize(missing.samples) < lost) missing.samples.push_back({0, {.key = key}});
            }
        }
        if (surplus > 0) {
            Tally::Entry& extra = tally_.entries[Damage::Extra];
            extra.count += surplus;
            if (extra.samples.empty() && unsourced.count <= surplus) extra.samples = unsourced.samples;
        }
        return std::max<std::int64_t>(unheld_ - lost, 0) + std::max<std::int64_t>(unsourced.count - surplus, 0);
    }

    TableReader& table_;
    const TableState& state_;
    const Workspace& workspace_;
    Roles roles_;
    Evolution evolution_;
    Recipe recipe_;
    SourceRows source_;
    Matching<SourceEntry, HeldEntry> matching_;
    WallTime last_run_;
    WallTime now_;
    Tally tally_;
    Tally unsourced_;
    std::int64_t own_rows_ = 0;
    std::int64_t changed_ = 0;
    std::int64_t unheld_ = 0;
    std::int64_t born_since_ = 0;  ///< unheld history rows that the last run cannot have seen
    std::multiset<std::pair<WallTime, Hash>> oldest_unheld_;
};

}  // namespace

VerifiedTable verify_table(Source& source, Warehouse& warehouse, const TableSpec& spec, const Workspace& workspace) {
    // The warehouse first: whatever is written in between then looks like the source moving on.
    const auto table = warehouse.read(spec.name);
    const auto snapshot = source.open(spec.name);
    if (!table->state()) {
        const std::int64_t rows = snapshot->time_range(nullptr, workspace.zone).rows;
        return {{.table = spec.name, .verdict = Verdict::Unsynced, .source_rows = rows, .pending = rows}};
    }
    return TableVerify(*table, *snapshot, applied_spec(spec, snapshot->schema()), warehouse.name_rules(), workspace)
        .run();
}

}  // namespace gmsync
