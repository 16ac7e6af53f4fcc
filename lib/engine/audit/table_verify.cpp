#include "engine/audit/table_verify.hpp"

#include <future>
#include <set>

#include "engine/audit/samples.hpp"
#include "engine/common/policy_snapshot.hpp"
#include "engine/compare/matching.hpp"
#include "messages/audit.hpp"
#include "policy/changes.hpp"
#include "policy/evolution.hpp"

namespace gmsync {
namespace {

using Health = AuditedRow::Health;

struct SourceEntry {
    Fingerprint fingerprint;
    Hash key;        ///< its key under the table's next layout
    WallTime stamp;  ///< its cursor value, or the latest possible time if that is empty
};

struct StoredEntry {
    Fingerprint fingerprint;
    RowId id;
    Hash stored_key;
    Health health;

    [[nodiscard]] StoredFingerprint sample() const { return {id, {.key = stored_key}}; }
};

class TableVerify {
public:
    TableVerify(TableSnapshot& table, Snapshot& snapshot, const TableSpec& spec, const NameRules& rules,
                const JobContext& context)
        : table_(table),
          state_(table.state().value()),
          context_(context),
          roles_(assign_roles(spec, snapshot.schema())),
          evolution_(evolve(state_, spec, snapshot.schema(), roles_, rules, context.zone)),
          fingerprint_spec_(evolution_.shared_spec.value_or(FingerprintSpec::of(evolution_.layout))),
          source_(snapshot, evolution_, context, state_.live_rows),
          matching_(context.budget.chunk_bytes),
          last_run_(context.zone.wall(state_.checkpoint.data_as_of())),
          now_(context.zone.wall(snapshot.clock().now)) {}

    VerifiedTable run() {
        if (!std::ranges::includes(state_.layout.live_columns(), fingerprint_spec_.content)) {
            throw Error(Fault::Failed, msg::no_column_in_common());
        }
        Verification result{.table = state_.layout.table,
                            .pending_schema_changes = evolution_.changes,
                            .pending_schema_changes_in_words = evolution_.changes_in_words};
        auto stored_side = std::async(std::launch::async, [this] { read_warehouse(); });
        result.source_rows = read_source();
        stored_side.get();

        matching_.pair_all(evolution_.identity,
                           [this](const auto* source, const auto* stored) { judge(source, stored); });
        result.pending = changed_ + settle_by_counts();
        result.found = explain(damage_counts_, table_, source_, evolution_.layout, context_.zone);
        const bool has_moved_on = result.pending > 0 || !evolution_.changes.empty();
        result.verdict = !result.found.empty() ? Verdict::Damaged : has_moved_on ? Verdict::Pending : Verdict::Ok;
        const std::int64_t unaccounted = result.count(Damage::Missing) - (only_in_source_ - born_since_);
        return {std::move(result), state_.layout.is_history() ? std::max<std::int64_t>(unaccounted, 0) : 0};
    }

private:
    std::int64_t read_source() {
        SharedFingerprinter fingerprinter(fingerprint_spec_, source_, context_.zone);
        Fingerprinter next_fingerprinter(evolution_.layout, context_.zone);
        const auto cursor = id_in(evolution_.layout, roles_.stamp);
        const std::size_t position = cursor ? position_of(*cursor, source_.columns()) : 0;
        std::int64_t count = 0;
        source_.read({}, Activity::Verifying, [&](RowBatch&& rows) {
            for (std::size_t row = 0; row < rows.rows(); ++row, ++count) {
                const Fingerprint fingerprint = fingerprinter.compute(rows, row);
                const auto stamp = cursor ? read_stamp(rows.at(row, position), context_.zone) : std::nullopt;
                matching_.add_source(
                    {fingerprint, evolution_.shared_spec ? next_fingerprinter.compute(rows, row).key : fingerprint.key,
                     stamp.value_or(WallTime::max())});
            }
        });
        return count;
    }

    void read_warehouse() {
        std::function<std::vector<Fingerprint>(const RowBatch&)> over_shared_columns;
        const std::vector<ColumnId> columns = state_.layout.live_columns();
        Fingerprinter fingerprinter(fingerprint_spec_, columns, context_.zone);
        std::vector<Widening> widenings;
        for (const ColumnId id : columns)
            widenings.push_back({state_.layout.columns[id].type, evolution_.layout.columns[id].type});
        if (evolution_.shared_spec) {
            over_shared_columns = [&](const RowBatch& rows) {
                return fingerprinter.compute_all(conformed(rows, widenings, context_.zone));
            };
        }
        DamageCounts foreign;
        damage_counts_ = audit_stored_rows(table_, state_, context_, over_shared_columns, [&](const AuditedRow& row) {
            // A row that gmsync never wrote is not matched, as a copy could take the place of its original.
            if (row.health == Health::Foreign) return foreign.add(Damage::Extra, {row.recorded.id, row.actual});
            StoredEntry entry{row.compared, row.recorded.id, row.recorded.fingerprint.key, row.health};
            if (row.health == Health::Altered && !evolution_.shared_spec)
                entry.fingerprint.born = row.recorded.fingerprint.born;
            if (row.health != Health::Lost || !evolution_.shared_spec) matching_.add_stored(entry);
        });
        damage_counts_.entries.merge(foreign.entries);
    }

    void judge(const SourceEntry* source, const StoredEntry* stored) {
        const bool is_stored = stored != nullptr && stored->health != Health::Lost;
        own_rows_ += is_stored ? 1 : 0;
        if (is_stored && stored->health == Health::Altered)
            return damage_counts_.add(Damage::Different, stored->sample());

        // What the next sync would do to a sound row is pending, unless the counts show that the warehouse was altered.
        const Decision next_sync =
            decide(source != nullptr ? std::optional(ComparedRow{source->fingerprint}) : std::nullopt,
                   is_stored ? std::optional(ComparedRow{stored->fingerprint}) : std::nullopt, evolution_.identity,
                   state_.layout.kind);
        if (next_sync.stored_row_is_gone) only_in_warehouse_.add(Damage::Extra, stored->sample());
        if (next_sync.op == Op::Insert) note_only_in_source(*source, stored != nullptr);
        if (next_sync.op == Op::Update) ++changed_;
    }

    /// Keeps a few samples. A row is more likely missing than new if it left an open version behind, or if it is old.
    void note_only_in_source(const SourceEntry& row, bool has_open_version) {
        ++only_in_source_;
        born_since_ += row.fingerprint.born > last_run_ && row.fingerprint.born <= now_ ? 1 : 0;
        oldest_only_in_source_.emplace(has_open_version ? WallTime::min() : row.stamp, row.key);
        if (oldest_only_in_source_.size() > DamageCounts::most_samples)
            oldest_only_in_source_.erase(std::prev(oldest_only_in_source_.end()));
    }

    /// A row on one side only may be a change at the source. It is damage only as far as the warehouse has more or
    /// fewer rows than the last run left. This returns how many of those rows are not damage.
    std::int64_t settle_by_counts() {
        const std::int64_t lost = std::max<std::int64_t>(state_.live_rows - own_rows_, 0);
        const std::int64_t surplus = std::max<std::int64_t>(own_rows_ - state_.live_rows, 0);
        const DamageCounts::Entry& only_in_warehouse = only_in_warehouse_.entries[Damage::Extra];
        if (lost > 0) {
            DamageCounts::Entry& missing = damage_counts_.entries[Damage::Missing] = {.count = lost};
            for (const auto& [stamp, key] : oldest_only_in_source_) {
                const bool is_likely = stamp <= last_run_ || only_in_source_ <= lost;
                if (is_likely && std::ssize(missing.samples) < lost) missing.samples.push_back({0, {.key = key}});
            }
        }
        if (surplus > 0) {
            DamageCounts::Entry& extra = damage_counts_.entries[Damage::Extra];
            extra.count += surplus;
            if (extra.samples.empty() && only_in_warehouse.count <= surplus) extra.samples = only_in_warehouse.samples;
        }
        return std::max<std::int64_t>(only_in_source_ - lost, 0) +
               std::max<std::int64_t>(only_in_warehouse.count - surplus, 0);
    }

    TableSnapshot& table_;
    const TableState& state_;
    const JobContext& context_;
    Roles roles_;
    Evolution evolution_;
    FingerprintSpec fingerprint_spec_;
    SourceRows source_;
    Matching<SourceEntry, StoredEntry> matching_;
    WallTime last_run_;
    WallTime now_;
    DamageCounts damage_counts_;
    DamageCounts only_in_warehouse_;
    std::int64_t own_rows_ = 0;
    std::int64_t changed_ = 0;
    std::int64_t only_in_source_ = 0;
    std::int64_t born_since_ = 0;  ///< rows only in the source that were created after the last run
    std::multiset<std::pair<WallTime, Hash>> oldest_only_in_source_;
};

}  // namespace

VerifiedTable verify_table(Source& source, Warehouse& warehouse, const TableSpec& spec, const JobContext& context) {
    // The warehouse is read first, so that whatever is written in between looks like a change at the source.
    const auto table = warehouse.read(spec.name);
    const auto snapshot = open_under_policy(source, spec, context.zone);
    if (!table->state()) {
        const std::int64_t rows = snapshot->time_range(nullptr, context.zone).rows;
        return {{.table = spec.name, .verdict = Verdict::Unsynced, .source_rows = rows, .pending = rows}};
    }
    return TableVerify(*table, *snapshot, applied_spec(spec, snapshot->schema()), warehouse.name_rules(), context)
        .run();
}

}  // namespace gmsync
