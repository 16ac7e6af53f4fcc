#include "report/export_report.hpp"

#include "model/text.hpp"
#include "report/sync_report.hpp"
#include "report/text_table.hpp"

namespace gmsync {
namespace {

RunStatus status_of(const TopicExport& table) {
    return table.error ? RunStatus::Failed : RunStatus::Ok;
}

}  // namespace

std::string export_text(const std::string& destination, std::span<const TopicExport> tables) {
    TextTable text({{"table"}, {"status"}, {"topic"}, {"events", flush_right}, {"offset", flush_right}});
    std::int64_t total = 0;
    for (const TopicExport& table : tables) {
        text.add({table.table, std::string(name_of(status_of(table))), table.topic, with_commas(table.events),
                  std::to_string(table.offset)});
        total += table.events;
    }
    return fmt::format("{}\nSent {} to {}.\n", text.render(), count_of(total, "event"), destination);
}

std::string export_json(const std::string& destination, std::span<const TopicExport> tables) {
    const auto describe_table = [](const TopicExport& table) {
        return Json::object({{"table", table.table},
                             {"status", status_of(table)},
                             {"topic", table.topic},
                             {"events", table.events},
                             {"offset", table.offset},
                             {"warnings", Json::array(table.warnings, warning_json)},
                             {"error", table.error ? Json(table.error->what()) : Json()}});
    };
    return json_document({{"destination", destination}, {"tables", Json::array(tables, describe_table)}});
}

}  // namespace gmsync
