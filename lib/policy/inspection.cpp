#include "policy/inspection.hpp"

#include <algorithm>
#include <set>

#include "messages/audit.hpp"
#include "messages/history.hpp"
#include "messages/storage_policy.hpp"
#include "messages/tables.hpp"
#include "model/text.hpp"
#include "policy/evolution.hpp"
#include "policy/inference.hpp"
#include "policy/meanings.hpp"
#include "policy/privacy/column_policy.hpp"
#include "policy/privacy/value_masks.hpp"
#include "policy/read_plan.hpp"
#include "policy/renaming.hpp"

namespace gmsync {
namespace {

constexpr Duration recent_period = 30 * one_day;
constexpr std::int64_t many_changes = 3;

using Columns = std::vector<const SourceColumn*>;

std::vector<std::string> names_of(const Columns& columns) {
    std::vector<std::string> names;
    for (const SourceColumn* column : columns) names.push_back(column->name);
    return names;
}

/// Hashes the columns' names and types. Their order has no effect.
std::string schema_hash(const Layout& layout) {
    std::vector<std::string> parts;
    for (const ColumnId id : layout.live_columns()) {
        parts.push_back(enclose(fold_case(layout.columns[id].source_name), '"') + layout.columns[id].declared);
    }
    std::ranges::sort(parts);
    return short_hash(join(parts));
}

class Inspector {
public:
    Inspector(InspectedTable& table, const IndexAdvice& index_advice)
        : table_(table), spec_(table.spec), schema_(*table.schema), index_advice_(index_advice) {}

    void check_rights() {
        const auto is_denied = [&](const SourceColumn& column) {
            return !column.readable && std::ranges::count(table_.excluded, column.name) == 0;
        };
        if (!schema_.columns.empty() && std::ranges::none_of(schema_.columns, is_denied)) return;
        add(InspectCode::Unreadable, Severity::Blocker, msg::not_all_readable(),
            schema_.rights_remedy.value_or(msg::grant_select()));
    }

    void describe(const Roles& roles) {
        table_.key = names_of(roles.key);
        table_.watch = names_of(roles.watch);
        table_.zipper = roles.zipper;
        if (roles.cursor != nullptr) table_.cursor = roles.cursor->name;
        if (roles.created != nullptr) table_.created = roles.created->name;
        for (const SourceColumn& column : schema_.columns) {
            if (std::ranges::count(roles.columns, &column) == 0) table_.excluded.push_back(column.name);
        }
        check_key(roles);
        check_time_columns(roles);
        check_kind();
        if (schema_.repeatable_reads) return;
        add(InspectCode::NoSnapshots, if_large(), msg::no_snapshots(), msg::convert_to_innodb());
    }

    void describe_policy(const Roles& roles) {
        for (const SourceColumn& column : schema_.columns) {
            auto settings = settings_of(spec_, column, std::ranges::count(roles.columns, &column) > 0);
            if (!settings.empty()) table_.policy[column.name] = std::move(settings);
        }
        for (const Message& unmatched : unmatched_patterns(spec_, schema_))
            add(InspectCode::UnmatchedPattern, Severity::Warning, unmatched);
        for (const RowCondition& condition : spec_.only) {
            if (schema_.find(condition.column) != nullptr) continue;
            add(InspectCode::NotFiltered, Severity::Note, msg::table_not_filtered(condition.column),
                msg::filter_or_disable(spec_.name));
        }
        // Making a column's masker finds out whether it has the key that it needs.
        for (const SourceColumn* column : roles.columns)
            const ColumnMasker masker(column->masks, spec_.mask_key.value, column->name);
    }

    void describe_meanings(const Layout& layout) {
        const ColumnMeanings meanings = meanings_of(spec_, layout, schema_.foreign_keys);
        const auto name = [&](ColumnId id) { return layout.columns[id].source_name; };
        for (const ColumnId id : meanings.label) table_.label.push_back(name(id));
        for (const auto& [role, id] : meanings.roles) table_.roles[role] = name(id);
        for (const auto& [id, table] : meanings.references) {
            if (!table.empty()) table_.references[name(id)] = table;
        }
        for (const std::string& column : meanings.missing)
            add(InspectCode::MissingColumn, Severity::Warning, msg::meaning_column_missing(column),
                msg::correct_column_name(spec_.name));
    }

    void look_for_sensitive_columns(const Roles& roles, const RowSampler& sample) {
        Columns columns = roles.columns;
        std::erase_if(columns, [&](const SourceColumn* column) { return spec_.keeps(column->name); });
        const auto others = std::stable_partition(columns.begin(), columns.end(), [](const SourceColumn* column) {
            return SensitivityScan::is_worth_sampling(*column);
        });
        Columns sampled(columns.begin(), others);
        if (sampled.empty() && !schema_.filter.empty()) sampled = {schema_.find(schema_.filter.front().column)};
        SensitivityScan scan(columns, roles);
        bool has_rows = false;
        const auto take = [&](RowBatch&& rows) {
            scan.add(rows);
            has_rows = true;
        };
        const bool is_readable = std::ranges::all_of(sampled, &SourceColumn::readable);
        const bool was_sampled = !sampled.empty() && is_readable && sample(spec_, sampled, take);
        if (was_sampled && !has_rows && !schema_.filter.empty() && schema_.estimated_rows > 0)
            add(InspectCode::UnmatchedPattern, Severity::Note, msg::filter_matches_no_row(),
                msg::check_filter_values());
        for (const SensitiveColumn& found : scan.findings()) {
            const MaskRule& rule = found.remedy;
            table_.suggested_masks.push_back({rule, found.column, found.is_by_name && rule.pattern == found.column});
            add(InspectCode::SensitiveColumn, Severity::Note,
                (found.is_by_name ? msg::sensitive_by_name : msg::sensitive_by_values)(rule.pattern, found.contents()),
                msg::mask_it(rule.pattern, name_of(rule.mask), spec_.name));
        }
    }

    void add(InspectCode code, Severity severity, const Message& with_advice) {
        add(code, severity, with_advice.without_advice(), *with_advice.advice());
    }
    void add(InspectCode code, Severity severity, Message message, Message remedy) {
        table_.findings.push_back({code, severity, std::move(message), std::move(remedy)});
    }

private:
    /// A small table gets a full comparison on every run anyway, so there the finding is only a note.
    [[nodiscard]] Severity if_large() const {
        return schema_.estimated_rows >= spec_.full_below_rows ? Severity::Warning : Severity::Note;
    }

    /// Whoever wrote a descriptor may have meant it to be a master table.
    void check_kind() {
        const std::optional<TableSpec> history = as_history(spec_, schema_);
        if (!history) return;
        add(InspectCode::LooksLikeHistory, spec_.origin == Origin::Inferred ? Severity::Warning : Severity::Note,
            msg::looks_like_history(), msg::describe_as_history(spec_.name, history->created.value()));
    }

    void check_key(const Roles& roles) {
        if (roles.key.empty()) {
            add(InspectCode::NoKey, if_large(), msg::no_key(), msg::list_key_columns(spec_.name));
        } else if (roles.key_is_unenforced) {
            add(InspectCode::UnenforcedKey, if_large(), msg::key_not_enforced(),
                msg::add_unique_index(join(table_.key)));
        }
    }

    void check_time_columns(const Roles& roles) {
        if (spec_.cursor && roles.cursor == nullptr) {
            add(InspectCode::MissingCursor, Severity::Warning, msg::no_cursor_column(*spec_.cursor),
                msg::set_cursor(spec_.name));
        }
        for (const std::string& name : std::set(roles.ignored.begin(), roles.ignored.end())) {
            const bool is_created = spec_.created && same_name(*spec_.created, name);
            add(InspectCode::MissingColumn, is_created ? Severity::Warning : Severity::Note,
                is_created ? msg::created_column_ignored(name) : msg::watched_column_ignored(name),
                msg::name_time_column(spec_.name));
        }
        Columns unindexed = roles.key.empty() ? Columns() : stamp_columns(roles);
        std::erase_if(unindexed, [&](const SourceColumn* column) { return schema_.is_indexed(column->name); });
        if (unindexed.empty()) return;
        add(InspectCode::Unindexed, if_large(), msg::stamps_not_indexed(join(names_of(unindexed))),
            msg::ask_for_index(index_advice_(schema_.table, names_of(unindexed))));
    }

    InspectedTable& table_;
    const TableSpec& spec_;
    const Schema& schema_;
    const IndexAdvice& index_advice_;
};

}  // namespace

InspectedTable inspect_table(const ChosenTable& table, std::optional<Schema> schema, const TableRecord* record,
                             const Zone& zone, Instant now, const IndexAdvice& index_advice, const RowSampler& sample) {
    InspectedTable result{.spec = table.spec, .schema = std::move(schema)};
    const TableSpec& spec = result.spec;
    result.needs_all = spec.origin == Origin::Inferred && !table.in_warehouse;
    if (table.in_warehouse) result.synced_schema_hash = schema_hash(record->state->layout);
    if (!result.schema) {
        result.findings.push_back({InspectCode::Absent,
                                   table.in_warehouse && spec.enabled ? Severity::Blocker : Severity::Note,
                                   msg::not_in_source(), msg::grant_or_disable(spec.name)});
        return result;
    }

    Inspector inspector(result, index_advice);
    try {
        *result.schema = with_policy(*result.schema, spec);
        result.spec = applied_spec(table.spec, *result.schema);
        const Roles roles = assign_roles(spec, *result.schema);
        inspector.describe(roles);
        inspector.describe_policy(roles);
        if (const auto fault = table.in_warehouse ? cursor_fault(*record->state, spec, roles) : std::nullopt)
            inspector.add(InspectCode::MissingCursor, Severity::Warning, *fault);
        const Evolution next = table.in_warehouse ? evolve(*record->state, spec, *result.schema, roles, {}, zone)
                                                  : first_layout(spec, *result.schema, roles, {}, {});
        result.schema_hash = schema_hash(next.layout);
        result.changes = next.changes;
        result.changes_in_words = next.changes_in_words;
        result.stored_name = next.layout.name;
        inspector.describe_meanings(next.layout);
        for (const Message& likely : next.likely_renames)
            inspector.add(InspectCode::LikelyRenamed, Severity::Warning, likely);
        if (table.in_warehouse) {
            require_same_name(spec, *record->state);
            require_same_mask_key(spec.mask_key.value, {&*record->state, 1});
        }
        if (spec.enabled) inspector.look_for_sensitive_columns(roles, sample);
    } catch (const Error& error) {
        const Message& message = error.message();
        if (!result.schema->columns.empty()) {
            inspector.add(InspectCode::BadDescriptor, Severity::Blocker, message.without_advice(),
                          message.advice() != nullptr ? *message.advice() : msg::correct_descriptor(spec.name));
        }
    }
    inspector.check_rights();

    if (record == nullptr) return result;
    result.recent_schema_changes =
        (result.changes.empty() ? 0 : 1) +
        std::ranges::count_if(record->schema_changes, [&](Instant time) { return now - time <= recent_period; });
    if (result.recent_schema_changes >= many_changes) {
        inspector.add(InspectCode::ChangesOften, Severity::Warning,
                      msg::columns_change_often(result.recent_schema_changes, recent_period),
                      msg::check_dependent_reports());
    }
    return result;
}

}  // namespace gmsync
