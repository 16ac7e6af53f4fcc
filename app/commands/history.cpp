#include "messages/history.hpp"
#include "app/arguments.hpp"
#include "app/commands/commands.hpp"
#include "app/context.hpp"
#include "app/page_file.hpp"
#include "config/input/chinese_time.hpp"
#include "config/input/typed_text.hpp"
#include "config/input/typed_time.hpp"
#include "engine/history/questions.hpp"
#include "messages/arguments.hpp"
#include "messages/commands.hpp"
#include "messages/wording.hpp"
#include "model/text.hpp"
#include "report/format/common_fields.hpp"
#include "report/history/answer_writer.hpp"
#include "report/history/operations_report.hpp"

namespace gmsync {
namespace {

struct HistoryFlags {
    SelectionFlags selection;
    std::optional<std::string> table;
    std::vector<std::string> matches;
    std::optional<std::string> from;
    std::optional<std::string> to;
    std::optional<std::string> as_of;
    std::optional<std::string> limit;
    std::optional<std::string> value;
    std::optional<std::string> month;
    std::optional<std::string> title;
    std::optional<std::string> html;
    std::optional<std::string> xlsx;
    bool gone = false;
    bool ids = false;
    bool csv = false;

    std::vector<Option> span_and_form_options(const char* from_help = "from this time on; a bare date is its start") {
        return {{"--from", "TIME", from_help, &from},
                {"--to", "TIME", "up to this time; a bare date is its end (default now)", &to},
                {"--csv", "", "print the result as CSV, for Excel", &csv},
                {"--xlsx", "FILE", "write the result as an Excel workbook", &xlsx}};
    }
    Option ids_option() { return {"--ids", "", "show ids beside the names", &ids}; }
};

/// Every question opens the same things, and tells of them alike.
class HistorySession {
public:
    HistorySession(const Context& context, const HistoryFlags& flags)
        : context_(context),
          flags_(flags),
          out_(context.output(flags.csv)),
          warehouse_(context.existing_warehouse()),
          for_names_(context.existing_warehouse()),
          archive_(*warehouse_, *for_names_, context.descriptors()) {
        if (flags.xlsx) require_replaceable(*flags.xlsx, ReportFile::Workbook);
    }

    ArchiveReader& archive() { return archive_; }
    [[nodiscard]] Form form() const { return out_.form(); }
    [[nodiscard]] WallTime now() const { return archive_.zone().wall(archive_.now()); }

    [[nodiscard]] std::optional<WallTime> end_of(const std::optional<std::string>& typed, const char* flag) const {
        return typed ? std::optional(parse_typed_time(*typed, flag).end(archive_.zone(), archive_.now()))
                     : std::nullopt;
    }

    [[nodiscard]] Question question() const {
        Question asked{flags_.selection.selection(), parse_matches(flags_.matches), {}, end_of(flags_.to, "--to")};
        if (flags_.from) asked.from = parse_typed_time(*flags_.from, "--from").start(archive_.zone(), archive_.now());
        if (asked.from > asked.to.value_or(now()))
            throw Error(Fault::Usage, (asked.to ? msg::from_is_after_to : msg::from_is_after_now)(
                                          to_the_second(*asked.from), to_the_second(asked.to.value_or(now()))));
        return asked;
    }

    void tell_warnings() const {
        for (const Warning& warning : archive_.warnings()) context_.console().warn(warning.message);
    }

    void tell_of_workbook() const {
        if (flags_.xlsx) context_.note(msg::wrote_file(*flags_.xlsx));
    }

    ExitCode write(const Answer& answer, const std::function<std::unique_ptr<AnswerWriter>(AnswerOutput)>& make_writer,
                   Json::Members head = {}) {
        tell_warnings();
        std::optional<Workbook> workbook;
        if (flags_.xlsx) workbook.emplace(*flags_.xlsx);
        const auto writer =
            make_writer({out_, workbook ? &*workbook : nullptr, archive_.zone(), flags_.ids ? Ids::Shown : Ids::Hidden,
                         Console::width(), std::move(head), archive_.warnings()});
        bool is_empty = true;
        answer([&](const HistoryRecord& record) {
            is_empty = false;
            writer->add(record);
        });
        writer->finish();
        if (is_empty && !flags_.matches.empty()) context_.note(msg::match_takes_ids());
        tell_of_workbook();
        return ExitCode::Done;
    }

private:
    const Context& context_;
    const HistoryFlags& flags_;
    Output out_;
    std::unique_ptr<Warehouse> warehouse_;
    std::unique_ptr<Warehouse> for_names_;
    ArchiveReader archive_;
};

Command history_show_command() {
    const auto flags = std::make_shared<HistoryFlags>();
    const auto run = [flags](Context& context) {
        const std::string& name = required_table(flags->table);
        HistorySession session(context, *flags);
        const ArchivedTable& table = *session.archive().choose({.tables = {name}}).at(0);
        const ShowQuestion question{session.question(), session.end_of(flags->as_of, "--as-of"), flags->gone,
                                    flags->limit ? whole_number(*flags->limit, "--limit", 1) : 0};
        return session.write(show_rows(session.archive(), table, question),
                             [&](AnswerOutput output) { return rows_writer(std::move(output), table); },
                             {{"table", table.name()}});
    };
    return {"show", "Print the rows of any table, purged ones too",
            "  gmsync history show --table task_status --match task_state=FAILED --from 2026-03-01 --to 2026-03-07\n"
            "  gmsync history show --table task_status --gone --xlsx purged.xlsx\n"
            "  gmsync history show --table resource_role_rel --as-of 2026-03-01",
            std::vector<Option>{table_option(flags->table),
                                match_option(flags->matches),
                                {"--as-of", "TIME",
                                 "the rows that the source had then; a bare date is as that day ended", &flags->as_of},
                                {"--gone", "", "only the rows that the source no longer has", &flags->gone},
                                {"--limit", "N", "only the first N rows", &flags->limit},
                                flags->ids_option()} +
                flags->span_and_form_options(),
            run};
}

Command history_changes_command() {
    const auto flags = std::make_shared<HistoryFlags>();
    const auto run = [flags](Context& context) {
        required(flags->from, "--from", msg::give_time());
        HistorySession session(context, *flags);
        return session.write(list_changes(session.archive(), session.question()), changes_writer);
    };
    return {"changes", "Print what was added, changed and removed in all tables, in order of time",
            "  gmsync history changes --from yesterday\n"
            "  gmsync history changes --from 2026-03-01 --to 2026-03-31 --kind relation --xlsx access.xlsx",
            flags->selection.archived_table_options() + std::vector{match_option(flags->matches), flags->ids_option()} +
                flags->span_and_form_options("from this time on (required); a bare date is its start"),
            run};
}

Command history_trace_command() {
    const auto flags = std::make_shared<HistoryFlags>();
    const auto run = [flags](Context& context) {
        const std::string value(trim(flags->value.value_or("")));
        if (value.empty()) throw Error(Fault::Usage, msg::trace_needs_value());
        HistorySession session(context, *flags);
        return session.write(trace_value(session.archive(), value, session.question()), trace_writer,
                             {{"value", value}});
    };
    return {
        "trace", "Print every row and version that has an id or a name, in order of time",
        "  gmsync history trace 7f3c2a90-5be1-4c57-9d0e-2f6a81c4d7b3    a task's story\n"
        "  gmsync history trace 张伟 --from '7d ago'                    all that a person did",
        std::vector<Option>{{"VALUE", "VALUE", "the id or the name (required)", &flags->value}, flags->ids_option()} +
            flags->selection.archived_table_options() + flags->span_and_form_options(),
        run};
}

std::chrono::year_month month_of(const std::string& typed, WallTime now) {
    using namespace std::chrono;
    const year_month_day today(floor<days>(now));
    const std::string word = fold_case(with_ascii_digits(trim(typed)));
    const auto is_among = [&](std::initializer_list<std::string_view> words) {
        return std::ranges::count(words, word) > 0;
    };
    if (is_among({"this", "本月", "这个月"})) return today.year() / today.month();
    if (is_among({"last", "上月", "上个月"})) return today.year() / today.month() - months(1);
    std::string digits =
        replace_all(replace_all(replace_all(replace_all(word, "月", ""), "年", "-"), "/", "-"), ".", "-");
    if (digits.size() == 6 && digits.find('-') == std::string::npos) digits.insert(4, "-");
    const std::vector<std::string> parts = split(digits, '-');
    const auto of_year = parts.size() == 2 && parts[0].size() == 4 ? parse_number<unsigned>(parts[0]) : std::nullopt;
    const unsigned number = parse_number<unsigned>(parts.empty() ? "" : parts.back()).value_or(0);
    if (!of_year || number < 1 || number > 12) throw Error(Fault::Usage, msg::month_invalid(typed));
    return year(static_cast<int>(*of_year)) / month(number);
}

/// Returns the period and the one before it. A month that is not over is compared with as many days of the month
/// before.
std::pair<TimeSpan, TimeSpan> report_periods(const HistorySession& session, const HistoryFlags& flags) {
    using namespace std::chrono;
    constexpr int most_days = 3660;
    if (flags.month ? flags.from || flags.to : !flags.from) throw Error(Fault::Usage, msg::report_needs_period());
    const WallTime end_of_today = start_of_day(session.now()) + one_day - Duration(1);
    if (flags.month) {
        const year_month asked = month_of(*flags.month, session.now());
        const auto whole = [](year_month of) {
            return TimeSpan{local_days(of / 1), local_days(of / last) + one_day - Duration(1)};
        };
        TimeSpan period = whole(asked);
        TimeSpan previous = whole(asked - months(1));
        if (period.from > session.now()) throw Error(Fault::Usage, msg::period_in_future(format_date(period.from)));
        if (period.to > end_of_today) previous.to = std::min(previous.to, previous.from + (end_of_today - period.from));
        period.to = std::min(period.to, end_of_today);
        return {period, previous};
    }
    const Question asked = session.question();
    const TimeSpan period{asked.from.value(), std::min(asked.to.value_or(end_of_today), end_of_today)};
    if (period.from > period.to) throw Error(Fault::Usage, msg::period_in_future(format_date(period.from)));
    const Duration length = start_of_day(period.to) + one_day - start_of_day(period.from);
    if (length > most_days * one_day) throw Error(Fault::Usage, msg::period_too_long(most_days));
    return {period, {period.from - length, period.to - length}};
}

Command history_report_command() {
    const auto flags = std::make_shared<HistoryFlags>();
    const auto run = [flags](Context& context) {
        HistorySession session(context, *flags);
        const auto [period, previous] = report_periods(session, *flags);
        const Operations report = report_operations(session.archive(), flags->selection.selection(), period, previous);
        const std::string title = flags->title.value_or(tr("Operations report"));
        session.tell_warnings();
        if (session.form() == Form::Csv) {
            context.console().print(operations_csv(report));
        } else {
            context.present(
                ExitCode::Done, [&] { return operations_text(report, title); },
                [&] { return operations_json(report); });
        }
        if (flags->html) write_page(context, *flags->html, operations_html(report, title));
        if (flags->xlsx) {
            Workbook workbook(*flags->xlsx);
            write_operations(report, workbook);
        }
        session.tell_of_workbook();
        return ExitCode::Done;
    };
    return {"report", "Write the operations report: runs, failures, people and changes",
            "  gmsync history report --month 2026-11 --html november.html --title '华东 BI 运营月报'\n"
            "  gmsync history report --month last --xlsx report.xlsx --quiet",
            std::vector<Option>{
                {"--month", "MONTH", "such as 2026-11, last or this; or give --from", &flags->month},
                {"--html", "FILE", "write the report as one self-contained page, with charts", &flags->html},
                {"--title", "TEXT", "the report's title", &flags->title}} +
                flags->selection.archived_table_options() + flags->span_and_form_options(),
            run};
}

}  // namespace

Command history_command() {
    return {.name = "history",
            .summary = "Ask the archive, with names in place of ids: show, changes, trace, report",
            .examples = "  gmsync history changes --from yesterday\n  gmsync history report --help",
            .subcommands = {history_show_command(), history_changes_command(), history_trace_command(),
                            history_report_command()}};
}

}  // namespace gmsync
