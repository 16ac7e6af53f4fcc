#include "policy/versions.hpp"

#include <algorithm>

#include "messages/sync.hpp"
#include "model/error.hpp"
#include "policy/source_trust.hpp"

namespace gmsync {
namespace {

/// Returns when a version starts or ends for a logged change, whose commit time is known, if only to the second.
WallTime logged_boundary(WallTime committed, const RunWindow& run, std::optional<WallTime> last) {
    const std::optional<WallTime> settled = std::max(run.previous, last);
    return settled ? std::max(committed, *settled + Duration(1)) : committed;
}

}  // namespace

RunWindow run_window(const Checkpoint* last, WallTime clock, std::optional<WallTime> business_time) {
    RunWindow run{.now = clock, .business_time = business_time};
    if (last != nullptr) {
        // A clock that steps back must not change what the zipper has already said.
        if (!last->loading) run.previous = last->latest_time;
        run.now = std::max(clock, last->latest_time + Duration(1));
    }
    if (business_time && *business_time > run.now) {
        throw Error(Fault::Failed, msg::business_time_in_future(format_time(*business_time), to_the_second(clock)));
    }
    if (business_time && last != nullptr && *business_time < last->business_time) {
        throw Error(Fault::Failed,
                    msg::business_time_before_last_run(format_time(*business_time), format_time(last->business_time)));
    }
    return run;
}

void correct_future_dates(Checkpoint& last, const Zone& zone, Instant source_now, Instant host_now) {
    if (last.latest_time - zone.wall(std::max(source_now, host_now)) <= 2 * most_clock_lead) return;
    const WallTime just_before = zone.wall(source_now) - Duration(1);
    last.latest_time = just_before;
    last.business_time = std::min(last.business_time, just_before);
    last.clock.now = std::min(last.clock.now, source_now);
    last.compared_at.reset();
}

WallTime version_boundary(std::optional<WallTime> stamp, const RunWindow& run, std::optional<WallTime> last) {
    // Applications forget to stamp rows, or stamp them wrongly; then all we know is when we saw the change.
    const bool believable = stamp && *stamp <= run.now && (!run.previous || *stamp > *run.previous);
    const WallTime time = run.business_time.value_or(believable ? *stamp : run.now);
    return last ? std::max(time, *last + Duration(1)) : time;
}

WallTime LoggedBoundaries::next(const Change& change, WallTime committed, std::size_t ordinal,
                                std::optional<WallTime> last) {
    Latest& latest = latest_.try_emplace(change.fingerprint.key, Latest{last, last, ordinal, change.op}).first->second;
    // Equal rows of a keyless table are different rows, and can come or go together.
    const bool is_simultaneous = ordinal == latest.ordinal || (is_keyless_ && change.op == latest.op);
    const std::optional<WallTime> settled = is_simultaneous ? latest.settled : latest.boundary;
    const WallTime boundary = logged_boundary(committed, run_, settled);
    latest = {settled, std::max<std::optional<WallTime>>(latest.boundary, boundary), ordinal, change.op};
    return boundary;
}

void track_zipper(TableState& state, const std::optional<TableState>& last, const RunWindow& run) {
    const bool is_on = state.layout.zipper == ZipperState::On;
    if (is_on && (!last || last->checkpoint.loading)) state.zipper_since = run.zipper_time();
    if (!last) return;
    const WallTime last_run = last->checkpoint.business_time;
    if (is_on && !state.zipper_since) state.zipper_since = last_run;
    if (!is_on && last->layout.zipper == ZipperState::On) state.zipper_pauses.push_back({last_run});
    if (is_on && last->layout.zipper == ZipperState::Paused) state.zipper_pauses.back().end = last_run;
}

bool is_well_formed(const Version& version) {
    if (!version.state || version.start > version.end) return false;
    if (version.state == VersionState::Expired)
        return version.end < end_of_time && version.day == start_of_day(version.end);
    return version.end == end_of_time && (version.day == end_of_time) == (version.state == VersionState::Active);
}

}  // namespace gmsync
