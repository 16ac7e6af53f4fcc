#pragma once

#include "engine/follow/row_completer.hpp"
#include "engine/write/change_writer.hpp"
#include "policy/fingerprint.hpp"
#include "policy/floor.hpp"
#include "policy/widening.hpp"

namespace gmsync {

/// Says which columns the log must deliver for a table that has a position: its live ones, in the layout's order.
WatchedTable watched_columns_of(const TableState& state);

/// Turns the log's rows into changes, by the same rules as a comparison, and writes them. Several changes to one row
/// stay separate, so that each gets its version and its event.
class LogApplier {
public:
    /// `state` is the one that `writer` updates. `floor` queries the source, so it is called at most once, and only if
    /// a deleted row's age does not settle whether it was purged.
    LogApplier(TableTransaction& transaction, ChangeWriter& writer, TableState& state, const Zone& zone,
               std::function<std::optional<WallTime>()> floor);

    /// Empties the queue, and shows each batch to `on_read` first.
    void apply(LogQueue& queue, const LogQueue::Sink& on_read);
    /// Tells whether a stored row was not as the log said it had been, which means that the log has left something out.
    [[nodiscard]] bool has_missed_changes() const { return has_missed_changes_ || completer_.has_left_out(); }
    /// Tells whether a change had to be left out, because the log did not give its row's key.
    [[nodiscard]] bool lacked_key() const { return completer_.lacked_key(); }

    /// Returns the purge, if one took rows younger than the retention, which may mean that the retention was shortened.
    [[nodiscard]] std::optional<Purge> early_purge(WallTime now) const;

private:
    /// Describes one change to one key.
    struct Step {
        std::optional<std::uint32_t> before;  ///< both are indexes into the batch
        std::optional<std::uint32_t> after;
        SourceCommit source_commit;
        bool before_is_whole = true;
        bool has_left_filter = false;
        bool may_be_filtered = false;
    };

    struct LiveRow : StoredFingerprint {
        std::optional<std::uint32_t> in_batch;  ///< set, in place of the id, once a step of this round has written it
    };

    void write(const RowBatch& rows, std::span<const LoggedImage> images);
    [[nodiscard]] std::vector<std::vector<Step>> rounds_of(std::span<const LoggedImage> images) const;
    void write_round(const RowBatch& rows, std::span<const Step> steps);
    [[nodiscard]] Hash key_of(const Step& step) const {
        return fingerprints_[step.after ? *step.after : step.before.value()].key;
    }
    Change removal_of(const LiveRow& stored, const Step& step);

    TableTransaction& transaction_;
    ChangeWriter& writer_;
    TableState& state_;
    Zone zone_;
    std::function<std::optional<WallTime>()> ask_floor_;
    std::optional<std::optional<WallTime>> floor_;
    std::optional<WallTime> youngest_purged_;
    std::vector<Widening> widenings_;
    Fingerprinter fingerprinter_;
    RowCompleter completer_;
    std::vector<Fingerprint> fingerprints_;
    bool has_missed_changes_ = false;
};

}  // namespace gmsync
