#include "warehouses/sql/change_sql.hpp"

#include <fmt/core.h>

#include "db/quoting.hpp"
#include "policy/changes.hpp"
#include "warehouses/sql/columns.hpp"

namespace gmsync::sql {
namespace {

using Statements = std::vector<std::string>;

constexpr std::string_view is_staged_row = "t._gm_key = s._gm_held AND t._gm_id = s._gm_id";
constexpr std::string_view is_its_version = "z._gm_key = s._gm_key AND z._gm_row = s._gm_id";
constexpr std::string_view is_open = "z.start_time >= s._gm_since AND z.dp <> 'EXPIRED'";

/// Picks the staged rows whose op has this trait, and gives nothing if there is none.
std::optional<std::string> has_trait(const std::set<Op>& ops, bool OpTraits::*trait) {
    std::vector<std::string> codes;
    for (const Op op : ops) {
        if (traits(op).*trait) codes.push_back(std::to_string(static_cast<int>(op)));
    }
    return codes.empty() ? std::nullopt : std::optional("s._gm_op IN (" + join(codes) + ")");
}

/// Assigns the stage's columns `from` to the columns `to`, and then adds `more`.
Assignments assignments(std::span<const Field> to, std::span<const Field> from, const Assignments& more = {}) {
    Assignments list;
    for (std::size_t i = 0; i < to.size(); ++i)
        list.push_back({quote_name(to[i].name), "s." + quote_name(from[i].name)});
    list.insert(list.end(), more.begin(), more.end());
    return list;
}

class Builder {
public:
    Builder(const Database& database, const Layout& layout, CommitStamp stamp)
        : database_(database),
          dialect_(database.dialect),
          layout_(layout),
          stamp_(stamp),
          rows_(dialect_.table(layout.name)),
          versions_(dialect_.table(layout.zip_name())),
          live_(data_fields(Part::Rows, layout, layout.live_columns())) {}

    [[nodiscard]] Statements insert_rows(const std::string& staged) const {
        const std::string names = name_list(live_ + raw_field + row_fields(layout_));
        return {
            fmt::format("INSERT INTO {0} ({1}) SELECT {1} FROM {2} AS s WHERE {3}", rows_, names, stage_name, staged)};
    }

    [[nodiscard]] Statements restore_rows(const std::string& staged) const {
        return insert_rows(
            fmt::format("{} AND NOT EXISTS (SELECT 1 FROM {} AS t WHERE {})", staged, rows_, is_staged_row));
    }

    [[nodiscard]] Statements update_rows(const std::string& staged) const {
        // SQLite rewrites the index entry of each column that is set, so the indexed ones are left to rehash_rows().
        const std::vector<Field> fields =
            live_ + std::vector<Field>{{"_gm_seq", bigint}, {"_gm_hash", bigint}, {"_gm_hash2", bigint}};
        Assignments more{{"_gm_raw", raw_after_update("t")}};
        if (layout_.is_history()) more.insert(more.end(), {{"_gm_gone_at", "NULL"}, {"_gm_gone_reason", "NULL"}});
        return {update_from_stage(assignments(fields, fields, more), staged)};
    }

    [[nodiscard]] Statements rehash_rows(const std::string& staged) const {
        const std::vector<Field> fields = row_fields(layout_);
        const auto fingerprint = std::span(fields).subspan(2);
        // Any other op has set the content hash already, and only a history row has more that can change under one key.
        const std::string candidates = layout_.is_history()
                                           ? staged
                                           : fmt::format("{} AND (s._gm_op = {} OR s._gm_held <> s._gm_key)", staged,
                                                         static_cast<int>(Op::Rehash));
        std::vector<std::string> differences;
        for (const Field& field : fingerprint)
            differences.push_back(dialect_.is_distinct("t." + field.name, "s." + field.name));
        return {update_from_stage(assignments(fingerprint, fingerprint),
                                  fmt::format("{} AND ({})", candidates, join(differences, " OR ")))};
    }

    [[nodiscard]] std::string mark_gone(const std::string& staged) const {
        return update_from_stage({{"_gm_gone_at", quote_text(database_.instant_text(stamp_.time))},
                                  {"_gm_gone_reason", "s._gm_reason"},
                                  {"_gm_seq", std::to_string(stamp_.seq)}},
                                 staged);
    }

    [[nodiscard]] Statements remove_rows(const std::string& staged) const {
        return {
            dialect_.delete_selected(
                layout_.name,
                fmt::format("SELECT _gm_id AS id, _gm_held AS held FROM {} AS s WHERE {}", stage_name, staged)),
            fmt::format("INSERT INTO _gm_removed (table_name, seq, row_id) SELECT {}, {}, _gm_id FROM {} AS s WHERE {}",
                        quote_text(layout_.table), stamp_.seq, stage_name, staged)};
    }

    [[nodiscard]] Statements rekey_versions(const std::string& staged) const {
        return {update_versions(
            {{"_gm_key", "s._gm_key"}, {"_gm_key2", "s._gm_key2"}},
            staged + " AND s._gm_held <> s._gm_key AND z._gm_key = s._gm_held AND z._gm_row = s._gm_id")};
    }

    [[nodiscard]] Statements close_versions(const std::string& staged) const {
        // A gone row's fingerprint may have been made only for comparing, so its versions are found by the stored key.
        return {update_versions(
            expire("s._gm_until"),
            fmt::format("{} AND z._gm_key = s._gm_held AND z._gm_row = s._gm_id AND {}", staged, is_open))};
    }

    [[nodiscard]] Statements fill_versions(const std::string& staged) const {
        const std::string last_day = quote_text(format_date(end_of_time));
        const Assignments own{{"_gm_raw", raw_after_update("z")},
                              {"_gm_seq", std::to_string(stamp_.seq)},
                              {"end_time", last_day},
                              {"dt", "CASE z.dp WHEN 'ACTIVE' THEN " + last_day + " ELSE z.dt END"}};
        return {update_versions(assignments(data_fields(Part::Versions, layout_, layout_.live_columns()), live_, own),
                                fmt::format("{} AND {} AND {}", staged, is_its_version, is_open))};
    }

    /// The values come from the table, since the stage lacks the dropped columns.
    [[nodiscard]] Statements open_versions(const std::string& staged) const {
        return {insert_versions(name_list(data_fields(Part::Rows, layout_, layout_.all_columns()) + raw_field, "t."),
                                fmt::format("'{0}', 'ACTIVE', '{0}'", format_date(end_of_time)), staged)};
    }

    [[nodiscard]] Statements add_closed_versions(const std::string& staged) const {
        std::vector<std::string> values;
        for (const Column& column : layout_.columns)
            values.push_back((column.state == ColumnState::Live ? "s." : "t.") + quote_name(column.name));
        values.push_back(raw_after_update("t"));
        return {insert_versions(join(values), "s._gm_until, 'EXPIRED', " + dialect_.day_of("s._gm_until"), staged)};
    }

    [[nodiscard]] std::string lacks_open_version() const {
        return fmt::format("NOT EXISTS (SELECT 1 FROM {} AS z WHERE {} AND (z.dp <> 'EXPIRED' OR z.end_time = '{}'))",
                           versions_, is_its_version, format_date(end_of_time));
    }

    [[nodiscard]] std::string close_outdated(WallTime boundary) const {
        return fmt::format(
            "UPDATE {} AS z SET {} WHERE z.dp <> 'EXPIRED' AND NOT EXISTS (SELECT 1 FROM {} AS t WHERE "
            "t._gm_key = z._gm_key AND t._gm_id = z._gm_row AND t._gm_seq <= z._gm_seq{})",
            versions_, assignment_list(expire(dialect_.boundary(boundary))), rows_,
            layout_.is_history() ? " AND t._gm_gone_at IS NULL" : "");
    }

private:
    [[nodiscard]] std::string update_from_stage(const Assignments& changes, const std::string& staged) const {
        return dialect_.update_from(layout_.name, "t", changes, stage_name + " AS s",
                                    fmt::format("{} AND {}", staged, is_staged_row));
    }

    [[nodiscard]] std::string update_versions(const Assignments& changes, const std::string& condition) const {
        return dialect_.update_from(layout_.zip_name(), "z", changes, stage_name + " AS s", condition);
    }

    /// `ending` gives `end_time`, `dp` and `dt`.
    [[nodiscard]] std::string insert_versions(const std::string& values, const std::string& ending,
                                              const std::string& staged) const {
        return fmt::format(
            "INSERT INTO {0} ({1}) SELECT {2}, s._gm_at, {3}, s._gm_version, s._gm_id, {4}, {4}, s._gm_key, s._gm_key2 "
            "FROM {5} AS s CROSS JOIN {6} AS t WHERE {7} AND t._gm_key = s._gm_key AND t._gm_id = s._gm_id",
            versions_,
            name_list(data_fields(Part::Versions, layout_, layout_.all_columns()) + raw_field + version_fields()),
            values, ending, stamp_.seq, stage_name, rows_, staged);
    }

    [[nodiscard]] Assignments expire(const std::string& time) const {
        return {{"end_time", time},
                {"dp", "'EXPIRED'"},
                {"dt", dialect_.day_of(time)},
                {"_gm_seq", std::to_string(stamp_.seq)}};
    }

    /// The originals of dropped columns stay, as their values do.
    [[nodiscard]] std::string raw_after_update(const std::string& target) const {
        if (live_.size() == layout_.columns.size()) return "s._gm_raw";
        std::vector<std::string> names;
        for (const Field& field : live_) names.push_back(field.name);
        return dialect_.json_union(dialect_.json_without(target + "._gm_raw", names), "s._gm_raw");
    }

    const Database& database_;
    const Dialect& dialect_;
    const Layout& layout_;
    CommitStamp stamp_;
    std::string rows_;
    std::string versions_;
    std::vector<Field> live_;
};

}  // namespace

std::vector<std::string> apply_staged(const Database& database, const Layout& layout, const std::set<Op>& ops,
                                      CommitStamp stamp) {
    const Builder builder(database, layout, stamp);
    Statements statements;
    const auto step = [&](Statements (Builder::*build)(const std::string&) const, bool OpTraits::*trait) {
        if (const auto staged = has_trait(ops, trait))
            std::ranges::move((builder.*build)(*staged), std::back_inserter(statements));
    };
    const bool keeps_versions = layout.zipper == ZipperState::On;
    if (keeps_versions) step(&Builder::close_versions, &OpTraits::closes_version);
    if (layout.zipper != ZipperState::None) step(&Builder::rekey_versions, &OpTraits::rekeys_versions);
    if (!layout.is_history()) step(&Builder::remove_rows, &OpTraits::removes_row);
    step(&Builder::update_rows, &OpTraits::updates_row);
    step(&Builder::restore_rows, &OpTraits::restores_row);
    step(&Builder::rehash_rows, &OpTraits::rehashes_row);
    step(&Builder::insert_rows, &OpTraits::inserts_row);
    if (keeps_versions) step(&Builder::fill_versions, &OpTraits::fills_version);
    if (keeps_versions) step(&Builder::add_closed_versions, &OpTraits::adds_closed_version);
    if (keeps_versions) step(&Builder::open_versions, &OpTraits::opens_version);
    return statements;
}

std::optional<GoneMarking> mark_staged_gone(const Database& database, const Layout& layout, const std::set<Op>& ops,
                                            CommitStamp stamp, const std::string& select_list) {
    const auto staged = has_trait(ops, &OpTraits::removes_row);
    if (!staged || !layout.is_history()) return std::nullopt;
    const std::string update = Builder(database, layout, stamp).mark_gone(*staged);
    if (database.dialect.streams_updated_rows()) return GoneMarking{.query = update + " RETURNING " + select_list};
    return GoneMarking{update, fmt::format("SELECT {} FROM {} AS s CROSS JOIN {} AS t WHERE {} AND {}", select_list,
                                           stage_name, database.dialect.table(layout.name), *staged, is_staged_row)};
}

std::optional<std::string> versions_closed(const Database& database, const Layout& layout, const std::set<Op>& ops,
                                           CommitStamp stamp) {
    const auto staged = has_trait(ops, &OpTraits::closes_version);
    if (!staged || layout.zipper != ZipperState::On) return std::nullopt;
    // rekey_versions() has already moved an updated row's versions to its new key, including the one that was just
    // closed.
    return fmt::format(
        "{} AS s CROSS JOIN {} AS t WHERE {} AND t._gm_key = CASE WHEN {} THEN s._gm_key ELSE s._gm_held END AND "
        "t._gm_row = s._gm_id AND t.start_time >= s._gm_since AND t.dp = 'EXPIRED' AND t._gm_seq = {}",
        stage_name, database.dialect.table(layout.zip_name()), *staged,
        has_trait(ops, &OpTraits::rekeys_versions).value_or("1 = 0"), stamp.seq);
}

std::string open_staged_versions(const Database& database, const Layout& layout, CommitStamp stamp) {
    const Builder builder(database, layout, stamp);
    return builder.open_versions(builder.lacks_open_version()).front();
}

std::string close_outdated_versions(const Database& database, const Layout& layout, WallTime boundary,
                                    CommitStamp stamp) {
    return Builder(database, layout, stamp).close_outdated(boundary);
}

}  // namespace gmsync::sql
