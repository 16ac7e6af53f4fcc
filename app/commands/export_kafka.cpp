#include <map>

#include "app/alert_relay.hpp"
#include "app/commands/export.hpp"
#include "app/registry.hpp"
#include "app/stop_signal.hpp"
#include "app/table_results.hpp"
#include "engine/export/broker_export.hpp"
#include "messages/wording.hpp"
#include "report/event_lines.hpp"
#include "report/export_report.hpp"

namespace gmsync {
namespace {

/// Sends events until it is stopped. An error that stays the same is told only once.
void keep_sending(const Context& context, const Alerts& alerts, BrokerExport& job) {
    AlertRelay relay(alerts);
    std::map<std::string, std::string> told_by_table;
    std::size_t failures_in_a_row = 0;
    repeat_until_stopped(context.console(), [&] {
        try {
            if (const auto outage = job.send_new_events()) throw Error(*outage);
            failures_in_a_row = 0;
        } catch (const Error& error) {
            // One broken connection is made again at once, and is no news.
            if (++failures_in_a_row > 1) relay.post(observe_failed_run(alerts.job(), error));
            throw;
        }
        const std::vector<TopicDelivery> tables = job.take_results();
        for (TopicDelivery table : tables) {
            const std::string words = table.error ? in_words(*table.error) : "";
            if (std::exchange(told_by_table[table.table], words) == words) table.error.reset();
            tell_problems<TopicDelivery>(context, {&table, 1});
        }
        relay.post(observe_tables<TopicDelivery>(alerts.job(), tables));
    });
}

}  // namespace

ExitCode export_to_kafka(const Context& context, const ExportFlags& flags, const KafkaEndpoint& endpoint) {
    const auto encode = [&](const Event& event, const EventPage& page) {
        if (endpoint.format == EventFormat::Debezium)
            return debezium_messages(event, page.spec, page.binding, page.schemas, endpoint.prefix);
        EventText text = event_text(event, page.spec, page.binding, page.schemas);
        return std::vector<BrokerMessage>{{std::move(text.key), std::move(text.json)}};
    };
    KafkaEndpoint other = endpoint;
    other.format = endpoint.format == EventFormat::Debezium ? EventFormat::Gmsync : EventFormat::Debezium;
    const BrokerExportRequest request{
        flags.selection.selection(), endpoint.address(), flags.restart, context.lock_wait(), encode, other.address()};
    const auto broker = open_broker(endpoint);
    const Alerts alerts(context, AlertSubject::Export, Effect::Write, endpoint.address());
    const std::vector<TopicDelivery> tables = alerts.watch([&] {
        const auto warehouse = context.existing_warehouse();
        BrokerExport job(request, *warehouse, *broker);
        if (flags.follow) {
            keep_sending(context, alerts, job);
        } else {
            job.send_new_events();
        }
        return job.take_results();
    });
    if (!flags.follow) {
        if (tables.empty()) warn_of_no_tables(context);
        tell_problems<TopicDelivery>(context, tables);
        alerts.tell(observe_tables<TopicDelivery>(alerts.job(), tables));
    }
    const ExitCode outcome = flags.follow ? ExitCode::Done : outcome_of_errors<TopicDelivery>(tables);
    context.present(
        outcome, [&] { return export_text(endpoint.address(), tables); },
        [&] { return export_json(endpoint.address(), tables); });
    return outcome;
}

}  // namespace gmsync
