#pragma once

#include <memory>

#include "engine/common/row_spool.hpp"
#include "ports/table_snapshot.hpp"

namespace gmsync {

/// Reads the versions that were in force as a day ended.
class DayEndVersions {
public:
    explicit DayEndVersions(TableSnapshot& table) : table_(table) {}

    /// Says how many days will be read. If they are many, each is made from the day before and the versions that start
    /// on it, since a scan of the zipper for each would take quadratic time.
    void expect_days(std::size_t days);
    /// The versions have their values, `end`, `state` and `seq`.
    void scan(WallTime day, const VersionSink& sink);

private:
    TableSnapshot& table_;
    bool carries_over_ = false;
    WallTime kept_day_;
    std::unique_ptr<RowSpool> kept_;
};

}  // namespace gmsync
