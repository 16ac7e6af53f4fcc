#include "messages/labels.hpp"
#include "model/text.hpp"
#include "report/catalog/catalog_report.hpp"
#include "report/format/common_fields.hpp"
#include "report/format/fitted_table.hpp"
#include "report/format/terminal_text.hpp"

namespace gmsync {
namespace {

constexpr std::size_t widest_value = 100;

std::string brief_value(const std::string& value) {
    return value.empty() ? tr("none") : shortened(printable(value), widest_value);
}

std::string key_words(const std::string& key) {
    if (key == "primary") return tr("primary key");
    if (key == "partition") return tr("partition key");
    return key == "unique" ? tr("unique key") : key;
}

std::string type_words(const std::string& type) {
    const std::map<std::string, std::string> words{{"table", tr_in("in a catalog", "table")},
                                                   {"view", tr_in("in a catalog", "view")},
                                                   {"external table", tr_in("in a catalog", "external table")},
                                                   {"materialized view", tr_in("in a catalog", "materialized view")},
                                                   {"topic", tr_in("in a catalog", "topic")},
                                                   {"index", tr_in("in a catalog", "index")},
                                                   {"alias", tr_in("in a catalog", "alias")},
                                                   {"data stream", tr_in("in a catalog", "data stream")},
                                                   {"folder", tr_in("in a catalog", "folder")}};
    return words.contains(type) ? words.at(type) : type;
}

std::string partitions_text(const ShownTable& shown) {
    Grid grid{{{tr("partition")}, {tr("rows"), flush_right}, {tr("definition")}, {tr_in("of a partition", "state")}}};
    for (const CatalogPartition& partition : shown.last_partitions) {
        const std::optional<std::int64_t>& rows = partition.statistics.rows;
        grid.rows.push_back({partition.name, rows ? with_commas(*rows) : "",
                             shortened(printable(partition.definition), widest_value), partition.state});
    }
    const std::string heading = shown.partition_count > std::ssize(grid.rows)
                                    ? tr("The last {} partitions, by name:", grid.rows.size()) + "\n"
                                    : "";
    return grid.rows.empty() ? "" : "\n" + heading + grid.without_empty_columns().aligned();
}

}  // namespace

std::string event_kind_words(EventKind kind) {
    if (kind == EventKind::TableCreate) return tr_in("of a table", "created");
    return kind == EventKind::TableDrop ? tr_in("of a table", "dropped") : tr_in("of a table", "altered");
}

std::string change_words(const FieldChange& change) {
    const std::string name = printable(change.name);
    const std::string from = brief_value(change.from);
    const std::string to = brief_value(change.to);
    switch (change.kind) {
    case FieldChangeKind::NewColumn: return tr("new column {} {}", name, to);
    case FieldChangeKind::DropColumn: return tr("dropped column {} {}", name, from);
    case FieldChangeKind::ChangeColumn: return tr("type of {}: {} → {}", name, from, to);
    case FieldChangeKind::ChangeNullable:
        return change.to == "true" ? tr("{} may now be NULL", name) : tr("{} is now NOT NULL", name);
    case FieldChangeKind::ChangeKey:
        return tr("key of {}: {} → {}", name, brief_value(key_words(change.from)), brief_value(key_words(change.to)));
    case FieldChangeKind::ChangeComment: return tr("comment on {}: {} → {}", name, from, to);
    case FieldChangeKind::TableType:
        return tr("type of the table: {} → {}", brief_value(type_words(change.from)),
                  brief_value(type_words(change.to)));
    case FieldChangeKind::TableComment: return tr("comment on the table: {} → {}", from, to);
    case FieldChangeKind::TableProperty: break;
    }
    return tr("property {}: {} → {}", name, from, to);
}

std::string summary_words(const CatalogTable& table, std::optional<std::int64_t> partitions) {
    std::vector<std::string> parts{type_words(table.type), count_of(std::ssize(table.columns), "column")};
    if (partitions) parts.push_back(count_of(*partitions, "partition"));
    if (table.statistics.rows) parts.push_back(tr("about {}", count_of(*table.statistics.rows, "row")));
    if (table.statistics.bytes) parts.push_back(size_words(*table.statistics.bytes));
    return in_clauses(parts);
}

Grid columns_grid(const CatalogTable& table) {
    Grid grid{{{tr("column")}, {tr("type")}, {tr("constraints")}, {tr("comment")}}};
    for (const CatalogColumn& column : table.columns) {
        std::vector<std::string> constraints{key_words(column.key),
                                             column.nullable || column.key == "primary" ? "" : "NOT NULL"};
        std::erase(constraints, "");
        grid.rows.push_back({column.name, column.type, listed(constraints), column.comment});
    }
    return grid.without_empty_columns();
}

std::string collection_text(std::span<const SystemResult> systems, Effect effect) {
    const bool is_test = effect == Effect::DryRun;
    Grid grid{{{tr("system")},
               {tr("status")},
               {tr("server")},
               {tr("tables"), flush_right},
               {tr_in("of a table", "created"), flush_right},
               {tr_in("of a table", "altered"), flush_right},
               {tr_in("of a table", "dropped"), flush_right},
               {tr("seconds"), flush_right}}};
    for (const SystemResult& system : systems) {
        const auto count = [&](std::int64_t number) {
            return is_test || (system.error && number == 0) ? "" : with_commas(number);
        };
        grid.rows.push_back({system.system, label_of(system.status()), system.server, count(system.tables),
                             count(system.created), count(system.altered), count(system.dropped),
                             fmt::format("{:.2f}", system.seconds)});
    }
    return grid.without_empty_columns().aligned() +
           (is_test ? "\n" + tr("Only the connections were tested, and nothing was written.") + "\n" : "");
}

void write_search(Output& out, std::span<const SearchHit> hits, std::optional<std::size_t> width) {
    FittedTable lines(out, {{tr("table")}, {tr("column")}, {tr("type")}, {tr("comment")}}, width, Overflow::OnNextLine);
    for (const SearchHit& hit : hits) {
        const std::string name = hit.system + "." + hit.database + "." + hit.table.name;
        const bool is_of_table = hit.place <= SearchHit::Place::PartOfName || hit.table.columns.empty();
        if (is_of_table) lines.add({name, "", type_words(hit.table.type), hit.table.comment});
        for (const CatalogColumn& column : hit.table.columns)
            lines.add({name, column.name, column.type, column.comment});
    }
    if (!hits.empty()) lines.finish();
    out.write(hits.empty() ? tr("No name or comment in the catalog has that text.") + "\n"
                           : "\n" + count_of(std::ssize(hits), "table") + "\n");
    out.finish();
}

std::string shown_table_text(const ShownTable& shown) {
    const CatalogTable table = shown.entry.table();
    std::string out = printable(shown.entry.full_name()) + "\n";
    if (!table.comment.empty()) out += printable(table.comment) + "\n";
    out += printable(summary_words(table, table.is_partitioned ? std::optional(shown.partition_count) : std::nullopt)) +
           "\n" + tr("It has had this structure since {}.", to_the_second(shown.since)) + "\n";
    if (!table.columns.empty()) out += "\n" + columns_grid(table).aligned();
    Grid properties{{{tr("property")}, {tr("value")}}};
    for (const auto& [name, value] : table.properties) properties.rows.push_back({name, brief_value(value)});
    return out + (properties.rows.empty() ? "" : "\n" + properties.aligned()) + partitions_text(shown);
}

std::string event_lines(const CatalogEvent& event, const Zone& zone) {
    const auto mark = [](bool is_breaking) { return is_breaking ? "  [" + tr("breaking") + "]" : ""; };
    std::string out = fmt::format("{}  {}  {}{}\n", to_the_second(event.time, zone), event_kind_words(event.kind),
                                  printable(event.full_name()), mark(event.kind == EventKind::TableDrop));
    if (event.kind != EventKind::TableAlter) return out;
    for (const FieldChange& change : event.changes)
        out += "    " + change_words(change) + mark(change.is_breaking) + "\n";
    return out;
}

std::string log_text(std::span<const CatalogEvent> events, const Zone& zone) {
    std::string out;
    for (const CatalogEvent& event : events) out += event_lines(event, zone);
    return out + (events.empty() ? "" : "\n") +
           tr("{}, {} of them breaking", count_of(std::ssize(events), "change"),
              with_commas(std::ranges::count_if(events, &CatalogEvent::is_breaking))) +
           "\n";
}

}  // namespace gmsync
