#include <fmt/core.h>

#include <cmath>
#include <variant>

#include "messages/wording.hpp"
#include "report/format/common_fields.hpp"
#include "report/format/csv.hpp"
#include "report/format/json.hpp"
#include "report/retention/retention_narrator.hpp"

// This is the report for programs. JSON and CSV take their fields from one list, so that they cannot differ.
namespace gmsync {
namespace {

using Text = std::optional<std::string>;
using Count = std::optional<std::int64_t>;
using Days = std::optional<double>;

struct Field {
    std::string name;
    std::variant<Text, Count, Days> value;
};

Days in_days(std::optional<Duration> duration) {
    if (!duration) return std::nullopt;
    return std::round(*duration / std::chrono::duration<double>(one_day) * 100) / 100;
}

std::vector<Field> fields_of(const TableRetention& table, const SiteRetention& site, const Narrator& words) {
    const RetentionFacts& facts = table.facts;
    const std::optional<TableState>& archive = facts.archive;
    const bool is_judged = facts.status != RunStatus::Skipped;
    const auto floor = facts.floor(site.now);
    return {{"table", Text(facts.spec.name)},
            {"status", Text(name_of(facts.status))},
            {"kind", Text(name_of(facts.spec.kind))},
            {"incr_field", facts.range_column},
            {"min_time", time_text(facts.range.oldest)},
            {"max_time", time_text(facts.range.newest)},
            {"rows", facts.was_read() ? Count(facts.range.rows) : Count()},
            {"undated_rows", facts.range_column ? Count(facts.range.rows - facts.range.dated_rows) : Count()},
            {"floor", time_text(floor)},
            {"stragglers", facts.extent ? Count(facts.extent->stragglers) : Count()},
            {"days_held", floor ? in_days(site.now - *floor) : Days()},
            {"documented_days", in_days(facts.spec.retention.documented())},
            {"seen_days", in_days(facts.seen_retention())},
            {"cause", is_judged ? Text(name_of(table.diagnosis.cause)) : Text()},
            {"evidence", is_judged ? in_paragraph(words.evidence(table)) : Text()},
            {"risk", is_judged ? Text(name_of(table.assessment.risk)) : Text()},
            {"sync_period_seconds", is_judged ? Count(in_seconds(table.assessment.sync_period)) : Count()},
            {"archived_rows", archive ? Count(archive->live_rows + archive->gone.count) : Count()},
            {"gone_rows", archive ? Count(archive->gone.count) : Count()},
            {"history_from", archive ? time_text(archive->reaches_back_to()) : Text()},
            {"last_sync", archive ? time_text(site.zone.wall(archive->checkpoint.clock.now)) : Text()},
            {"purge_at", time_text(table.assessment.purge_at)},
            {"advice", is_judged ? in_paragraph(Narrator::advice(table)) : Text()},
            {"error", facts.error ? Text(in_words(*facts.error)) : Text()}};
}

CsvCell csv_cell(const Text& text) {
    return text ? CsvCell(*text) : CsvCell();
}

template <typename Number>
CsvCell csv_cell(const std::optional<Number>& number) {
    return number ? CsvCell(fmt::format("{}", *number), CsvCell::Kind::Number) : CsvCell();
}

}  // namespace

std::string retention_json(const SiteRetention& site) {
    const Narrator words(site);
    const auto table_json = [&](const TableRetention& table) {
        Json::Members members;
        for (const Field& field : fields_of(table, site, words))
            members.emplace_back(field.name, std::visit([](const auto& value) { return Json(value); }, field.value));
        members.emplace_back("gaps", gaps_json(table.facts.gaps, site.zone));
        return Json::object(members);
    };
    return json_document({{"source", site.source},
                          {"warehouse", site.warehouse},
                          {"timezone", site.zone.name()},
                          {"now", to_the_second(site.now)},
                          {"tables", Json::array(site.tables, table_json)}});
}

std::string retention_csv(const SiteRetention& site) {
    const Narrator words(site);
    std::string out(csv_byte_order_mark);
    for (const TableRetention& table : site.tables) {
        std::vector<Field> fields = fields_of(table, site, words);
        fields.push_back({"gaps", Count(std::ssize(table.facts.gaps))});
        std::vector<CsvCell> headings;
        std::vector<CsvCell> cells;
        for (const Field& field : fields) {
            headings.emplace_back(field.name);
            cells.push_back(std::visit([](const auto& value) { return csv_cell(value); }, field.value));
        }
        if (&table == &site.tables.front()) out += csv_line(headings);
        out += csv_line(cells);
    }
    return out;
}

}  // namespace gmsync
