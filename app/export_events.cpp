#include <algorithm>
#include <set>

#include "app/export.hpp"
#include "app/outcome.hpp"
#include "app/registry.hpp"
#include "app/stopping.hpp"
#include "engine/topics.hpp"
#include "model/text.hpp"
#include "report/event_lines.hpp"
#include "report/export_report.hpp"

namespace gmsync {
namespace {

class KafkaExport {
public:
    KafkaExport(const Context& context, const ExportFlags& flags, const KafkaEndpoint& endpoint)
        : context_(context),
          selection_(flags.selection.selection()),
          from_(flags.restart ? std::optional<std::int64_t>(1) : std::nullopt),
          bookmark_{ReaderKind::Export, endpoint.address()},
          broker_(open_broker(endpoint)),
          warehouse_(context.existing_warehouse()) {}

    /// A table that fails does not stop the others, unless the brokers are away. Returns that outage.
    std::optional<Error> send_new_events() {
        std::optional<Error> outage;
        for (const TableState& state : choose_held_tables(selection_, warehouse_->tables())) {
            const std::string& table = state.layout.table;
            const bool is_new = !readers_.contains(table);
            TopicReader& reader =
                readers_.try_emplace(table, *warehouse_, table, bookmark_, from_, context_.lock_wait()).first->second;
            if (is_new) results_.push_back({table, broker_->topic_of(table)});
            TopicExport& result = *std::ranges::find(results_, table, &TopicExport::table);
            if (is_new && !selection_.tables.empty() && state.topic.rows != Topic::Rows::Current)
                result.warnings.push_back(
                    {WarningCode::Events,
                     fmt::format("its row events are off; set \"events\": true in {}.json", table)});
            // Each try sends again what precedes the event that was refused.
            if (std::chrono::steady_clock::now() < next_tries_[table]) continue;
            result.error = outage;
            if (!outage && reader.position() != state.topic.last) send(reader, result);
            result.offset = reader.position();
            if (result.error && result.error->fault() == Fault::Unreachable) outage = result.error;
        }
        return outage;
    }

    [[nodiscard]] std::span<TopicExport> results() { return results_; }

private:
    void send(TopicReader& reader, TopicExport& result) {
        const auto deliver = [&](const EventPage& page) {
            for (const Event& event : page.events) {
                const EventText text = event_text(event, page.table, page.binding, page.schemas);
                broker_->send(page.table, text.key, text.json);
            }
            broker_->flush();
            result.events += std::ssize(page.events);
        };
        try {
            reader.catch_up(deliver, [&](const std::string& message) {
                result.warnings.push_back({WarningCode::Events, message});
            });
        } catch (const Error& error) {
            result.error = error;
            if (error.fault() == Fault::Failed)
                next_tries_[result.table] = std::chrono::steady_clock::now() + std::chrono::minutes(5);
        }
    }

    const Context& context_;
    Selection selection_;
    std::optional<std::int64_t> from_;
    Bookmark bookmark_;
    std::unique_ptr<Broker> broker_;
    std::unique_ptr<Warehouse> warehouse_;
    std::map<std::string, TopicReader> readers_;
    std::map<std::string, std::chrono::steady_clock::time_point> next_tries_;
    std::vector<TopicExport> results_;
};

}  // namespace

ExitCode export_events(const Context& context, const ExportFlags& flags, const KafkaEndpoint& endpoint) {
    KafkaExport job(context, flags, endpoint);
    if (flags.follow) {
        std::set<std::string> told;
        repeat_until_stopped(context.console(), [&] {
            if (const auto outage = job.send_new_events()) throw Error(*outage);
            for (TopicExport& table : job.results()) {
                const bool is_news = !table.error || told.insert(table.table + table.error->what()).second;
                if (is_news) tell_problems<TopicExport>(context, {&table, 1});
                table.warnings.clear();
            }
        });
    } else {
        job.send_new_events();
        tell_problems<TopicExport>(context, job.results());
    }
    const ExitCode outcome = flags.follow ? ExitCode::Done : outcome_of_errors<TopicExport>(job.results());
    context.present(
        outcome, [&] { return export_text(endpoint.address(), job.results()); },
        [&] { return export_json(endpoint.address(), job.results()); });
    return outcome;
}

}  // namespace gmsync
