#pragma once

#include <map>

#include "engine/common/row_spool.hpp"
#include "model/table_state.hpp"

namespace gmsync {

/// Sorts a history table's rows by day in one scan. A first load stores them in key order, so reading each day by
/// itself would fetch much of the table again and again.
class DaySpools {
public:
    using Day = std::optional<WallTime>;

    /// Tells whether the table is small enough for the temporary folder, and has few enough days for a file each.
    static bool can_hold(const TableState& state, std::size_t days);

    explicit DaySpools(std::size_t width) : width_(width) {}

    BatchBuilder& builder_for(Day day);
    /// This can be called once for each day, after all rows have been added.
    void replay(Day day, const BatchSink& sink);

private:
    struct Spool {
        explicit Spool(std::size_t width);

        RowSpool rows{0, UINT64_MAX};
        BatchSink keep;
        BatchBuilder builder;
    };

    std::size_t width_;
    std::map<Day, Spool> spools_;
};

}  // namespace gmsync
