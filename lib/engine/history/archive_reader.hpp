#pragma once

#include "engine/history/row_names.hpp"
#include "policy/table_choice.hpp"

namespace gmsync {

/// Holds what every question to the archive needs: its tables with their meanings, and the names of its rows.
class ArchiveReader {
public:
    /// Names are looked up through a connection of their own, since a scan keeps the first one busy.
    ArchiveReader(Warehouse& warehouse, Warehouse& for_names, const Descriptors& descriptors);

    [[nodiscard]] const Zone& zone() const { return zone_; }
    /// Returns the present, as the source's clock would show it.
    [[nodiscard]] Instant now() const;
    /// Leaves out, with a warning, a table that cannot be read. It throws if that is the only table that was named.
    std::vector<const ArchivedTable*> choose(const Selection& selection);
    std::unique_ptr<TableSnapshot> read(const ArchivedTable& table) { return warehouse_.read(table.name()); }
    RowNames& names() { return names_; }

    /// Warns where the archive of these tables may lack part of that time. An end that was not asked for is left out.
    void check_coverage(std::span<const ArchivedTable* const> tables, std::optional<WallTime> from,
                        std::optional<WallTime> to);
    void warn(WarningCode code, const Message& message) { warnings_.push_back({code, message}); }
    [[nodiscard]] const std::vector<Warning>& warnings() const { return warnings_; }

private:
    void check_descriptor(const ArchivedTable& table);

    Warehouse& warehouse_;
    Zone zone_;
    Inventory inventory_;
    std::vector<ArchivedTable> tables_;
    RowNames names_;
    std::vector<Warning> warnings_;
};

/// Turns an open end into a time that every warehouse can compare.
TimeSpan span_of(std::optional<WallTime> from, std::optional<WallTime> to);
/// Asks for a history table's rows that were created in the span, by its index if they are few of its days.
RowFilter born_in(const ArchivedTable& table, const TimeSpan& span);

}  // namespace gmsync
