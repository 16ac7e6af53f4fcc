#pragma once

#include <map>
#include <optional>

#include "model/table_state.hpp"

namespace gmsync {

/// Bounds the times at which one run may open and close versions.
struct RunWindow {
    std::optional<WallTime> previous;  ///< the last run; none on a first load
    WallTime now;
    std::optional<WallTime> business_time;  ///< `--at`, which overrules both

    /// Returns the run's own time in the zipper.
    [[nodiscard]] WallTime zipper_time() const { return business_time.value_or(now); }
};

/// Throws if `business_time` is in the future, or before the table's last run.
RunWindow run_window(const Checkpoint* last, WallTime clock, std::optional<WallTime> business_time);

/// Moves a checkpoint back to the present if it is days ahead of both the source's clock and this host's, so that later
/// changes are not dated after it. Release 1.0.0 could write such a checkpoint, as it checked no clock.
void correct_future_dates(Checkpoint& last, const Zone& zone, Instant source_now, Instant host_now);

/// Returns when a version starts or ends. `stamp` is the cursor value of a row that was added or changed, and `last` is
/// the last boundary of its key.
WallTime version_boundary(std::optional<WallTime> stamp, const RunWindow& run, std::optional<WallTime> last);

/// Dates one batch of logged changes, so that the changes to a key follow one another also within a second.
class LoggedBoundaries {
public:
    LoggedBoundaries(const RunWindow& run, const Layout& layout) : run_(run), is_keyless_(layout.key.empty()) {}

    /// Changes that come from one entry of the log have the same `ordinal`. `last` is from before the batch.
    WallTime next(const Change& change, WallTime committed, std::size_t ordinal, std::optional<WallTime> last);

private:
    struct Latest {
        std::optional<WallTime> settled;  ///< the changes that may share a boundary all come after this
        std::optional<WallTime> boundary;
        std::size_t ordinal;
        Op op;
    };

    RunWindow run_;
    bool is_keyless_;
    std::map<Hash, Latest> latest_;
};

/// Notes in `state`, which has its new layout, when its zipper began, paused or resumed.
void track_zipper(TableState& state, const std::optional<TableState>& last, const RunWindow& run);

/// Tells whether a version's `dp`, `dt` and times agree with each other.
bool is_well_formed(const Version& version);

}  // namespace gmsync
