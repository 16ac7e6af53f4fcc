#include "report/catalog/catalog_report.hpp"
#include "report/format/common_fields.hpp"

namespace gmsync {
namespace {

Json catalog_column_json(const CatalogColumn& column) {
    return Json::object({{"name", column.name},
                         {"type", column.type},
                         {"nullable", column.nullable},
                         {"key", text_or_null(column.key)},
                         {"comment", text_or_null(column.comment)}});
}

Json::Members catalog_table_members(const std::string& system, const std::string& database, const CatalogTable& table) {
    return {{"system", system},
            {"database", database},
            {"table", table.name},
            {"type", table.type},
            {"comment", text_or_null(table.comment)},
            {"columns", Json::array(table.columns, catalog_column_json)}};
}

}  // namespace

std::string collection_json(std::span<const SystemResult> systems, Effect effect) {
    const auto system_json = [](const SystemResult& system) {
        return Json::object({{"system", system.system},
                             {"status", system.status()},
                             {"server", text_or_null(system.server)},
                             {"tables", system.tables},
                             {"described", system.described},
                             {"created", system.created},
                             {"altered", system.altered},
                             {"dropped", system.dropped},
                             {"unseen", system.unseen},
                             {"seconds", seconds_json(system.seconds)},
                             {"warnings", warnings_json(system.warnings)},
                             {"error", error_json(system.error)}});
    };
    return json_document({{"dry_run", effect == Effect::DryRun}, {"systems", Json::array(systems, system_json)}});
}

std::string search_json(std::span<const SearchHit> hits, const std::vector<Warning>& warnings) {
    const auto hit_json = [](const SearchHit& hit) {
        return Json::object(catalog_table_members(hit.system, hit.database, hit.table));
    };
    return json_document({{"warnings", warnings_json(warnings)}, {"tables", Json::array(hits, hit_json)}});
}

std::string shown_table_json(const ShownTable& shown, const std::vector<Warning>& warnings) {
    const auto partition_json = [](const CatalogPartition& partition) {
        return Json::object({{"name", partition.name},
                             {"definition", text_or_null(partition.definition)},
                             {"state", text_or_null(partition.state)},
                             {"rows", partition.statistics.rows},
                             {"bytes", partition.statistics.bytes}});
    };
    const CatalogTable table = shown.entry.table();
    Json::Members members =
        catalog_table_members(shown.entry.text(EntryField::System), shown.entry.text(EntryField::Database), table);
    members.insert(members.end(), {{"properties", Json::object({table.properties.begin(), table.properties.end()})},
                                   {"since", to_the_second(shown.since)},
                                   {"rows", table.statistics.rows},
                                   {"bytes", table.statistics.bytes},
                                   {"partition_count", shown.partition_count},
                                   {"partitions", Json::array(shown.last_partitions, partition_json)},
                                   {"warnings", warnings_json(warnings)}});
    return json_document(members);
}

Json::Members catalog_event_members(const CatalogEvent& event) {
    return {{"event_type", event.kind},
            {"source", event.system},
            {"database", event.database},
            {"table", event.table},
            {"changed_fields",
             Json::array(event.changes, [](const FieldChange& change) { return Json(change.spelling()); })},
            {"timestamp", epoch_milliseconds(event.time)}};
}

Json logged_event_json(const CatalogEvent& event, const Zone& zone) {
    const auto change_json = [](const FieldChange& change) {
        return Json::object({{"change", change.kind},
                             {"name", text_or_null(change.name)},
                             {"from", text_or_null(change.from)},
                             {"to", text_or_null(change.to)},
                             {"breaking", change.is_breaking}});
    };
    Json::Members members = catalog_event_members(event);
    members.insert(
        members.end(),
        {{"time", to_the_second(event.time, zone)},
         {"breaking", event.is_breaking()},
         {"changes",
          Json::array(std::span(event.changes).first(event.kind == EventKind::TableAlter ? event.changes.size() : 0),
                      change_json)}});
    return Json::object(members);
}

std::string log_json(std::span<const CatalogEvent> events, const Zone& zone, const std::vector<Warning>& warnings) {
    return json_document(
        {{"timezone", zone.name()},
         {"warnings", warnings_json(warnings)},
         {"events", Json::array(events, [&](const CatalogEvent& event) { return logged_event_json(event, zone); })}});
}

}  // namespace gmsync
