#include "report/alerts/bulletin.hpp"

#include <algorithm>
#include <tuple>

#include "messages/alerts.hpp"
#include "messages/common.hpp"
#include "messages/wording.hpp"
#include "model/text.hpp"
#include "report/alerts/notice_words.hpp"
#include "report/format/common_fields.hpp"
#include "report/format/json.hpp"
#include "report/format/terminal_text.hpp"

namespace gmsync {
namespace {

/// Notices that say the same of several tables share a line.
struct BulletinLine {
    const Notice* first;
    std::string label;
    std::string sentence;
    std::vector<std::string> tables;
};

/// WeCom takes 2,048 bytes, and Slack splits a text at 4,000 characters. DingTalk and Feishu take five times as much,
/// which nobody would read.
std::size_t most_bytes_for(ChannelType type) {
    if (type == ChannelType::Email) return 100'000;
    return type == ChannelType::Wecom ? 2048 : 3900;
}

std::string cut_to_bytes(const std::string& text, std::size_t most_bytes) {
    constexpr std::string_view ellipsis = "…";
    if (text.size() <= most_bytes) return text;
    return std::string(utf8_prefix(text, most_bytes - ellipsis.size())).append(ellipsis);
}

/// The chats read these signs as mentions, tags and links even in plain text, but not their full-width twins.
std::string as_inert_text(std::string text, ChannelType type) {
    if (type == ChannelType::Email) return text;
    for (const auto& [sign, twin] : {std::pair("@", "＠"), {"<", "＜"}, {">", "＞"}, {"](", "]（"}})
        text = replace_all(std::move(text), sign, twin);
    // A GRANT has to run as it is pasted, and no chat reads its `'user'@'host'` as a mention.
    return replace_all(std::move(text), "'＠'", "'@'");
}

std::vector<Notice> worst_first(std::span<const Notice> notices) {
    std::vector<Notice> sorted(notices.begin(), notices.end());
    std::ranges::stable_sort(sorted, {}, [](const Notice& notice) {
        return std::tuple(notice.state() == AlertState::Resolved, traits(notice.key.code).rank, notice.key.table);
    });
    return sorted;
}

std::vector<BulletinLine> lines_of(std::span<const Notice> notices) {
    std::vector<BulletinLine> lines;
    for (const Notice& notice : notices) {
        BulletinLine line{&notice, in_words(notice_label(notice)), in_words(notice_sentence(notice))};
        auto same = std::ranges::find_if(lines, [&](const BulletinLine& other) {
            return other.label == line.label && other.sentence == line.sentence;
        });
        if (same == lines.end()) same = lines.insert(lines.end(), std::move(line));
        if (!notice.key.table.empty()) same->tables.push_back(notice.key.table);
    }
    return lines;
}

std::string line_text(const BulletinLine& line, ChannelType type) {
    constexpr std::size_t most_named_in_chat = 5;
    const std::size_t named =
        type == ChannelType::Email ? line.tables.size() : std::min(line.tables.size(), most_named_in_chat);
    std::string tables = listed(std::span(line.tables).first(named));
    if (named < line.tables.size()) tables = in_words(msg::tables_and_more(tables, line.tables.size() - named));
    const Message said = tables.empty() ? msg::verbatim(line.sentence) : msg::about_table(tables, line.sentence);
    return as_inert_text(printable(in_words(msg::alert_line(line.label, said))), type);
}

std::string headline_of(const std::string& site, std::span<const BulletinLine> lines) {
    std::int64_t problems = 0;
    std::int64_t notices = 0;
    std::int64_t resolved = 0;
    for (const BulletinLine& line : lines) {
        const Notice& notice = *line.first;
        ++(notice.state() == AlertState::Resolved ? resolved : traits(notice.key.code).is_problem ? problems : notices);
    }
    std::vector<std::string> counts;
    if (problems > 0) counts.push_back(in_words(msg::alert_problems(problems)));
    if (notices > 0) counts.push_back(in_words(msg::alert_notices(notices)));
    if (resolved > 0) counts.push_back(in_words(msg::alerts_resolved(resolved)));
    constexpr std::size_t longest_site = 120;
    return in_words(msg::alert_headline(cut_to_bytes(printable(site), longest_site), in_clauses(counts)));
}

/// Takes whole lines while they fit, and counts the rest. Only the first line is ever cut.
std::string fitted_text(const std::string& headline, std::span<const BulletinLine> lines, ChannelType type) {
    const auto ending = [&](std::size_t shown) {
        return shown == lines.size() ? "" : "\n" + in_words(msg::alerts_left_out(lines.size() - shown));
    };
    std::string text = as_inert_text(headline, type);
    std::size_t shown = 0;
    for (; shown < lines.size(); ++shown) {
        const std::string longer = text + "\n" + line_text(lines[shown], type);
        const std::size_t room = most_bytes_for(type) - ending(shown + 1).size();
        if (longer.size() > room && shown > 0) break;
        text = cut_to_bytes(longer, room);
    }
    return text + ending(shown);
}

Json notice_json(const Notice& notice) {
    return Json::object({{"code", notice.key.code},
                         {"table", text_or_null(notice.key.table)},
                         {"state", notice.state()},
                         {"message", in_words(notice_sentence(notice))},
                         {"subject", notice.key.subject},
                         {"target", text_or_null(notice.key.target)},
                         {"reminder", notice.kind == NoticeKind::Reminder}});
}

}  // namespace

std::string alert_words(const Message& message) {
    constexpr std::size_t longest_finding = 1000;
    std::string words = in_words(message);
    for (const char* line_end : {"\n    ", "\n  ", "\n"}) words = replace_all(std::move(words), line_end, " ");
    return cut_to_bytes(printable(words), longest_finding);
}

Bulletin compose_bulletin(const std::string& site, std::span<const Notice> notices, ChannelType type) {
    const std::vector<Notice> sorted = worst_first(notices);
    const std::vector<BulletinLine> lines = lines_of(sorted);
    const std::string headline = headline_of(site, lines);
    return {headline,
            type == ChannelType::Webhook
                ? Json::object({{"site", site}, {"alerts", Json::array(sorted, notice_json)}}).text()
                : fitted_text(headline, lines, type),
            sorted.front().key.code == AlertCode::Test};
}

std::string notify_test_json(std::span<const Channel> channels, std::span<const std::optional<Message>> failures) {
    const auto channel_json = [&](const Channel& channel) {
        const std::optional<Message>& failure = failures[&channel - channels.data()];
        return Json::object(
            {{"type", channel.type}, {"sent", !failure}, {"error", failure ? Json(in_words(*failure)) : Json()}});
    };
    return json_document({{"channels", Json::array(channels, channel_json)}});
}

}  // namespace gmsync
