#pragma once

#include <set>

#include "model/log_entry.hpp"
#include "model/read_request.hpp"
#include "policy/privacy/value_masks.hpp"

namespace gmsync {

/// Filters and masks a source's rows. Every row of a snapshot or a log passes through here before anything else sees
/// it.
class RowPolicy {
public:
    /// `schema` is a result of with_policy(). Each wanted column is masked by its own `masks`.
    RowPolicy(const Schema& schema, std::span<const SourceColumn* const> wanted, const MaskKey& key, const Zone& zone);

    [[nodiscard]] bool changes_nothing() const;
    /// The rows that it is given hold the wanted columns, and then these, which only the filter needs.
    [[nodiscard]] const std::vector<std::string>& filter_only_columns() const { return filter_only_columns_; }

    RowBatch apply(const RowBatch& rows, FilterSide side);
    /// An update that takes a row into the filter becomes an insert, and one that takes it out a LeaveFilter.
    void apply(const LoggedRows& logged, const std::function<void(const LoggedRows&)>& sink);
    /// Nothing tells how many of the rows that a log has hidden were within the filter.
    [[nodiscard]] LogNotice apply(LogNotice notice) const;

private:
    struct Condition {
        std::size_t position;
        std::set<std::string, std::less<>> values;
        bool is_padded;
    };
    struct MaskedColumn {
        ColumnType type;
        ColumnMasker masker;
    };
    enum class Membership { Inside, Outside, Unknown };

    [[nodiscard]] Membership membership(const RowBatch& rows, std::size_t row,
                                        std::span<const std::uint16_t> unknown) const;
    void add_masked(const RowBatch& rows, std::size_t row, RowBatch& out);

    Zone zone_;
    std::vector<std::optional<MaskedColumn>> wanted_;
    std::vector<std::string> filter_only_columns_;
    std::vector<Condition> conditions_;
};

/// Makes the policy for a table's logged rows, and adds to `watched` the columns that only the filter needs.
RowPolicy policy_for_log(WatchedTable& watched, const TableSpec& spec, const Zone& zone);

}  // namespace gmsync
