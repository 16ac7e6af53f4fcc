#pragma once

#include <map>
#include <set>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include "model/table_state.hpp"

namespace gmsync {

/// Finds and masks a person's values. ASCII letters match in either case, and other characters also as JSON escapes.
class Masker {
public:
    static constexpr std::string_view mask_text = "***";

    /// Throws Fault::Usage for a value so short that unrelated text would hold it. The error does not quote the value.
    explicit Masker(std::span<const std::string> values);
    Masker(const Masker&) = delete;
    Masker& operator=(const Masker&) = delete;
    ~Masker() = default;

    [[nodiscard]] bool is_in(ColumnType type, const std::optional<std::string>& value) const;
    // These return whether they changed anything.
    bool mask(std::string& text) const;
    /// A number or a time has no room for a mask, and becomes NULL.
    bool mask(Values& values, const Layout& layout, std::span<const ColumnId> columns) const;

private:
    struct Match {
        std::size_t start;
        std::size_t end;
    };

    /// Lists them by their starts, in a time that does not depend on the number of values.
    [[nodiscard]] std::vector<Match> matches_in(const std::string& text) const;

    std::unordered_set<std::string> spellings_;
    std::unordered_map<std::string_view, std::set<std::size_t>> lengths_by_start_;  ///< its keys point into spellings_
};

/// Says which columns of a table's records `archive erase` may mask. It leaves alone what the source still has, since
/// the next sync would bring that back, except in columns that are no longer read.
class ErasureScope {
public:
    explicit ErasureScope(const TableState& state);

    [[nodiscard]] bool is_in_source(const StoredRow& row) const { return !row.tombstone && !is_dropped_; }
    /// Notes a row in which the source still has a value to erase. If the zipper is paused and resumes, the row's open
    /// version has to read as the row does.
    void note_in_source(const StoredRow& row);
    [[nodiscard]] std::span<const ColumnId> columns_of(const StoredRow& row) const;
    [[nodiscard]] std::span<const ColumnId> columns_of(const Version& version) const;
    [[nodiscard]] std::span<const ColumnId> columns_of(const Event& /*event*/) const { return all_; }

private:
    bool is_dropped_;
    bool zipper_follows_source_;
    bool is_zipper_paused_;
    std::map<RowId, std::int64_t> seq_of_rows_in_source_;
    std::vector<ColumnId> all_;
    std::vector<ColumnId> unread_;
};

}  // namespace gmsync
