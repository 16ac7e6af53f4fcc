#pragma once

#include "model/typed_time.hpp"
#include "model/version.hpp"
#include "policy/matches.hpp"
#include "ports/warehouse.hpp"

namespace gmsync {

/// Says whether a question may reach back before the zipper's first run, where the answer is partial.
enum class Coverage { Complete, Partial };

/// Answers questions about one table's past, from one snapshot of the warehouse. A bad question throws Fault::Usage.
class ZipperQuery {
public:
    ZipperQuery(Warehouse& warehouse, const std::string& table, std::span<const Match> matches);

    [[nodiscard]] const TableState& state() const { return *table_->state(); }
    [[nodiscard]] const Zone& zone() const { return zone_; }
    /// A bare date means the end of that day. It throws if the zipper cannot answer for that time.
    [[nodiscard]] WallTime resolve(const TypedTime& time, Coverage coverage) const;
    /// Narrows every answer to one key, given by its values as typed.
    void choose_key(std::vector<std::string> values);

    void show(WallTime time, const std::function<void(const Version&)>& sink);
    void diff(WallTime from, WallTime to, const std::function<void(const RowDifference&)>& sink);
    void log(const std::function<void(const StoryEntry&)>& sink);

private:
    [[nodiscard]] bool is_match(const Version* version) const;
    /// Passes `sink` the versions of one key at a time. Only matches on the key narrow the scan, since a row's other
    /// values may differ between its versions.
    void for_each_key(std::vector<WallTime> times, const std::function<void(std::span<const Version>)>& sink);

    std::unique_ptr<TableSnapshot> table_;
    Zone zone_;
    std::vector<ColumnValue> matches_;
};

struct RetireRequest {
    std::string table;
    std::variant<Duration, SqlCondition> which;  ///< unchanged for that long, or meeting that condition
    Effect effect = Effect::Write;
    Duration lock_wait;
};

/// Moves open versions to `HISTORY`, and returns how many.
std::int64_t retire(Warehouse& warehouse, const RetireRequest& request);

}  // namespace gmsync
