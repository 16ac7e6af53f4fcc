#include "engine/rewinding.hpp"

#include <numeric>
#include <thread>
#include <unordered_map>

#include "engine/row_spool.hpp"
#include "policy/fingerprint.hpp"
#include "policy/roles.hpp"

namespace gmsync {
namespace {

using namespace std::chrono_literals;

struct FirstHalf {
    std::size_t operator()(Hash hash) const { return hash.first; }
};

/// How to get from a snapshot back to an earlier point. Rows have the watched columns, which count as their ids.
class Undo {
public:
    Undo(std::size_t width, std::vector<ColumnId> key) : recipe_{std::vector<ColumnId>(width), std::move(key)} {
        std::iota(recipe_.content.begin(), recipe_.content.end(), 0);
    }

    [[nodiscard]] bool is_keyless() const { return recipe_.key.empty(); }
    [[nodiscard]] bool is_full() const { return surplus_.size() > most_keys; }
    [[nodiscard]] std::optional<Instant> first_commit() const { return first_commit_; }

    void add(const LoggedRows& logged) {
        if (is_full()) return;
        if (!first_commit_) first_commit_ = logged.committed_at;
        Printer printer(recipe_, recipe_.content, Zone());
        for (std::size_t row = 0; row < logged.rows.rows(); ++row) {
            const bool is_old =
                logged.action == RowAction::Delete || (logged.action == RowAction::Update && row % 2 == 0);
            const auto [entry, is_first] = surplus_.try_emplace(printer.print(logged.rows, row).key, 0);
            // Under a key only the first image counts, so it does not matter which changes the snapshot shows.
            if (is_keyless()) entry->second += is_old ? -1 : 1;
            if (is_old && (is_first || is_keyless())) old_.add_row(logged.rows, row);
        }
        if (BatchLimit().reached_by(old_)) spooled_old_.add(std::exchange(old_, RowBatch(old_.width())));
    }

    /// `ids` are those of the request's columns.
    void read(Snapshot& snapshot, const ReadRequest& request, std::span<const ColumnId> ids, const BatchSink& sink) {
        if (surplus_.empty()) return snapshot.read(request, sink);
        BatchBuilder batches(ids.size(), request.limit, sink);
        // A keyless read counts the surplus down.
        Surplus counted = is_keyless() ? surplus_ : Surplus();
        Surplus& left = is_keyless() ? counted : surplus_;
        Printer requested(recipe_, ids, Zone());
        snapshot.read(request, [&](RowBatch&& rows) {
            for (std::size_t row = 0; row < rows.rows(); ++row) {
                const auto entry = left.find(requested.print(rows, row).key);
                if (entry != left.end() && (!is_keyless() || (entry->second > 0 && entry->second-- > 0))) continue;
                for (std::size_t column = 0; column < ids.size(); ++column) batches.add(rows.at(row, column));
                batches.end_row();
            }
        });
        Printer watched(recipe_, recipe_.content, Zone());
        spooled_old_.add(std::exchange(old_, RowBatch(old_.width())));
        spooled_old_.replay([&](RowBatch&& rows) {
            for (std::size_t row = 0; row < rows.rows(); ++row) {
                if (is_keyless() && left.at(watched.print(rows, row).key)++ >= 0) continue;
                for (const ColumnId id : ids) batches.add(rows.at(row, id));
                batches.end_row();
            }
        });
        batches.finish();
    }

private:
    using Surplus = std::unordered_map<Hash, std::int64_t, FirstHalf>;
    static constexpr std::size_t most_keys = 400'000;

    Recipe recipe_;
    /// The keys that changed. Without a key: how many more of each row the snapshot has than there were.
    Surplus surplus_;
    RowBatch old_{recipe_.content.size()};
    RowSpool spooled_old_{0, UINT64_MAX};
    std::optional<Instant> first_commit_;
};

/// It has no pages, and is only ever read whole.
class RewoundSnapshot final : public Snapshot {
public:
    RewoundSnapshot(std::unique_ptr<Snapshot> now, WatchedTable watched, std::unique_ptr<Undo> undo)
        : now_(std::move(now)), schema_(now_->schema()), watched_(std::move(watched)), undo_(std::move(undo)) {
        for (Index& index : schema_.indexes) index.is_ordered = false;
    }

    [[nodiscard]] const Schema& schema() const override { return schema_; }
    [[nodiscard]] SourceClock clock() const override {
        SourceClock then = now_->clock();
        if (const auto first = undo_->first_commit()) then.now = std::min(then.now, *first - Duration(1));
        return then;
    }
    void read(const ReadRequest& request, const BatchSink& sink) override {
        std::vector<ColumnId> ids;
        for (const SourceColumn* column : request.columns)
            ids.push_back(position_of(column - schema_.columns.data(), watched_.wanted));
        undo_->read(*now_, request, ids, sink);
    }
    std::vector<WallTime> stamps(const StampRequest& request) override { return now_->stamps(request); }
    TimeRange time_range(const SourceColumn* column, const Zone& zone) override {
        return now_->time_range(column, zone);
    }

private:
    std::unique_ptr<Snapshot> now_;
    Schema schema_;
    WatchedTable watched_;
    std::unique_ptr<Undo> undo_;
};

std::vector<ColumnId> enforced_key(const Schema& schema, const TableSpec& spec) {
    const Roles roles = assign_roles({.name = spec.name, .exclude = spec.exclude}, schema);
    std::vector<ColumnId> key;
    for (const SourceColumn* column : roles.key)
        key.push_back(std::ranges::find(roles.columns, column) - roles.columns.begin());
    return key;
}

}  // namespace

WatchedTable watch_of(const Schema& schema, const TableSpec& spec) {
    WatchedTable watched{schema.table, schema.columns};
    for (const SourceColumn* column : assign_roles({.name = spec.name, .exclude = spec.exclude}, schema).columns)
        watched.wanted.push_back(column - schema.columns.data());
    return watched;
}

PlacedSnapshot open_rewound(Source& source, ChangeLog& log, const TableSpec& spec, LogPosition wanted,
                            const Workspace& workspace) {
    constexpr int most_tries = 20;
    for (int tries = 1;; ++tries) {
        std::this_thread::sleep_for(log.settling_time());
        const LogPosition before = log.position();
        std::unique_ptr<Snapshot> snapshot = source.open(spec.name);
        const LogPosition after = log.position();
        const WatchedTable watched = watch_of(snapshot->schema(), spec);
        const std::vector<ColumnId> key = enforced_key(snapshot->schema(), spec);
        auto undo = std::make_unique<Undo>(watched.wanted.size(), key);

        // Set if the snapshot may or may not show something that matters, so that another has to be taken.
        bool is_in_doubt = false;
        const auto stream = log.covers(wanted, after) ? nullptr : log.read(wanted, {watched});
        bool has_rows = false;
        std::int64_t entries = 0;
        for (LogPosition reached = wanted; !log.covers(reached, after);) {
            workspace.report({spec.name, "reading the log", ++entries});
            const std::optional<LogEntry> entry = stream->next(200ms);
            if (!entry) continue;
            if (const auto* rows = std::get_if<LoggedRows>(&*entry)) {
                undo->add(*rows);
                has_rows = true;
                continue;
            }
            const auto& commit = std::get<LogCommit>(*entry);
            reached = commit.position;
            const bool is_near = !log.covers(before, reached);
            const bool is_altered = std::ranges::count(commit.notices, LogNotice::Kind::Altered, &LogNotice::kind) > 0;
            if (is_altered) stream->watch(0, watched);
            if (is_altered || undo->is_full() || (has_rows && commit.voids_rows)) {
                wanted = reached;
                undo = std::make_unique<Undo>(watched.wanted.size(), key);
                is_in_doubt = is_near || (tries == 1 && log.settling_time() > 0s);
            }
            is_in_doubt = is_in_doubt || (is_near && has_rows && undo->is_keyless());
            has_rows = false;
        }
        if (is_in_doubt && tries < most_tries) continue;
        if (is_in_doubt)
            throw Error(Fault::Failed,
                        "it never stood still long enough to be placed in the log; give it a primary key");
        LogPlace place{wanted, watched.columns, snapshot->clock().now};
        return {std::make_unique<RewoundSnapshot>(std::move(snapshot), watched, std::move(undo)), std::move(place)};
    }
}

}  // namespace gmsync
