#include "engine/common/stored_records.hpp"
#include "engine/history/questions.hpp"
#include "messages/history.hpp"
#include "policy/fingerprint.hpp"

namespace gmsync {
namespace {

/// Returns the hash of the key if the matches give all of it, and then the table's index finds the rows.
std::vector<Hash> matched_key(const Layout& layout, std::span<const ColumnValue> equal, const Zone& zone) {
    std::vector<ColumnId> key = layout.key;
    std::ranges::sort(key);
    RowBatch row(std::max<std::size_t>(key.size(), 1));
    for (const ColumnId id : key) {
        const auto found = std::ranges::find(equal, id, &ColumnValue::column);
        if (found == equal.end()) return {};
        row.add(found->value);
    }
    // A gone row keeps the hash that it had under an earlier key or mask.
    const auto has_changed = [&](ColumnId id) { return layout.columns[id].has_unmasked_values; };
    if (key.empty() || layout.key_has_changed || std::ranges::any_of(key, has_changed)) return {};
    return {Fingerprinter({key, key}, key, zone).compute(row, 0).key};
}

class TableShow {
public:
    TableShow(ArchiveReader& archive, const ArchivedTable& table, const ShowQuestion& question)
        : archive_(archive),
          table_(table),
          layout_(table.state.layout),
          question_(question),
          span_(span_of(question.from, question.to)),
          matches_(typed_values(layout_, question.matches, archive.zone())) {
        const bool asks_of_past = question.as_of || has_span() || question.only_gone;
        if (!layout_.is_history() && layout_.zipper == ZipperState::None && asks_of_past) throw no_zipper(table.name());
        if (layout_.is_history() && !table.state.has_dated_rows() && (has_span() || (layout_.age && question.as_of)))
            throw Error(Fault::Usage, msg::rows_are_undated(table.name()));
        if (question.as_of && (question.only_gone || (has_span() && !layout_.is_history())))
            throw Error(Fault::Usage, msg::as_of_and_span());
        reads_versions_ = !layout_.is_history() && (asks_of_past || layout_.zipper == ZipperState::On);
        if (layout_.is_history() && layout_.zipper == ZipperState::On && question.as_of >= table.state.zipper_since)
            reads_versions_ = true;
    }

    void operator()(const RecordSink& sink) {
        const auto snapshot = archive_.read(table_);
        std::int64_t count = 0;
        const auto give = [&](HistoryRecord&& record) {
            if (!has_values(record.values, matches_) || (question_.limit > 0 && count >= question_.limit)) return;
            ++count;
            if (question_.as_of) record.time = question_.as_of;
            archive_.names().add_names(record);
            sink(record);
        };
        reads_versions_ ? scan_versions(*snapshot, give) : scan_rows(*snapshot, give);
    }

private:
    using Give = std::function<void(HistoryRecord&&)>;

    [[nodiscard]] bool has_span() const { return question_.from || question_.to; }

    void scan_rows(TableSnapshot& snapshot, const Give& give) const {
        RowFilter filter = has_span() ? born_in(table_, span_) : RowFilter();
        filter.equal = without_nulls(matches_);
        filter.keys = matched_key(layout_, filter.equal, archive_.zone());
        filter.is_oldest_first = layout_.is_history();
        if (question_.only_gone) filter.presence = Presence::Gone;
        if (matches_.empty() && !question_.as_of) filter.limit = question_.limit;
        snapshot.rows().scan_rows(filter, [&](StoredRow&& row) {
            HistoryRecord record = record_of(table_, std::move(row), archive_.zone());
            const auto& as_of = question_.as_of;
            if (!as_of || (record.time <= as_of && (!record.gone_at || record.gone_at > as_of)))
                give(std::move(record));
        });
    }

    void scan_versions(TableSnapshot& snapshot, const Give& give) const {
        if (question_.only_gone) return scan_removed(snapshot, give);
        VersionFilter filter{.equal = without_nulls(matches_)};
        const bool goes_by_start = has_span() && !layout_.is_history();
        if (goes_by_start) {
            filter.starts_or_ends = span_;
        } else {
            filter.times = {span_of({}, question_.as_of).to};
        }
        snapshot.history().scan_versions(filter, [&](Version&& version) {
            const auto time = layout_.age ? read_stamp(version.values[*layout_.age], archive_.zone()) : version.start;
            if (has_span() && !(time && span_.covers(*time))) return;
            give({.table = &table_, .time = goes_by_start ? time : std::nullopt, .values = std::move(version.values)});
        });
    }

    /// Gives the last version of each row that has none open.
    void scan_removed(TableSnapshot& snapshot, const Give& give) const {
        scan_versions_by_key(snapshot, {}, [&](std::span<const Version> versions) {
            std::map<RowId, const Version*> last_of_row;
            for (const Version& version : versions) last_of_row[version.row] = &version;
            for (const auto& [row, last] : last_of_row) {
                if (!last->is_open() && span_.covers(last->end)) give(removal_of(table_, *last));
            }
        });
    }

    ArchiveReader& archive_;
    const ArchivedTable& table_;
    const Layout& layout_;
    ShowQuestion question_;
    TimeSpan span_;
    std::vector<ColumnValue> matches_;
    bool reads_versions_ = false;
};

}  // namespace

HistoryRecord record_of(const ArchivedTable& table, StoredRow&& row, const Zone& zone) {
    HistoryRecord record{.table = &table,
                         .time = table.state.has_dated_rows() ? row.fingerprint.birth() : std::nullopt,
                         .values = std::move(row.values)};
    if (row.tombstone) {
        record.gone_at = zone.wall(row.tombstone->time);
        record.gone_reason = row.tombstone->reason;
    }
    return record;
}

HistoryRecord removal_of(const ArchivedTable& table, const Version& last) {
    return {.table = &table,
            .time = last.end,
            .op = RowChange::Removed,
            .values = last.values,
            .gone_at = last.end,
            .gone_reason = "removed"};
}

Answer show_rows(ArchiveReader& archive, const ArchivedTable& table, const ShowQuestion& question) {
    TableShow show(archive, table, question);
    const ArchivedTable* const asked = &table;
    const bool is_of_one_time = question.as_of && !table.state.layout.is_history();
    if (const std::optional<WallTime> start = table.state.reaches_back_to(); is_of_one_time && question.as_of < start)
        archive.warn(WarningCode::Incomplete,
                     msg::table_unknown_then(table.name(), to_the_minute(*question.as_of), to_the_minute(*start)));
    archive.check_coverage({&asked, 1}, question.from ? question.from : question.as_of,
                           is_of_one_time || !question.to ? question.as_of : question.to);
    return show;
}

}  // namespace gmsync
