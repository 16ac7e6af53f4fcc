#include "policy/meanings.hpp"

#include "model/text.hpp"
#include "policy/name_words.hpp"

namespace gmsync {
namespace {

/// Finds columns by their names, with the words run together, so that `userName` and `USER_NAME` are alike.
class NamedColumns {
public:
    explicit NamedColumns(const Layout& layout) : layout_(layout) {
        for (const ColumnId id : layout.live_columns()) {
            if (layout.columns[id].masks != ColumnMasks{{"", Mask::Redact}})
                names_.emplace_back(join(words_of(layout.columns[id].source_name), ""), id);
        }
    }

    using Test = std::function<bool(ColumnId)>;

    /// Returns the column that the earliest of these patterns fits, unless it fits several.
    [[nodiscard]] std::optional<ColumnId> find(std::string_view patterns, const Test& test) const {
        for (const std::string& pattern : split(patterns, ' ')) {
            std::vector<ColumnId> found;
            for (const auto& [name, id] : names_) {
                if (!pattern.empty() && matches_pattern(pattern, name) && test(id)) found.push_back(id);
            }
            if (found.size() == 1) return found.front();
        }
        return std::nullopt;
    }

    [[nodiscard]] std::optional<ColumnId> text(std::string_view patterns) const {
        return find(patterns, [&](ColumnId id) {
            return layout_.columns[id].type.kind == ValueKind::Text && !is_hashed_whole(layout_.columns[id].masks);
        });
    }
    /// Finds a column of text or whole numbers, other than the table's own id.
    [[nodiscard]] std::optional<ColumnId> code(std::string_view patterns) const {
        return find(patterns, [&](ColumnId id) {
            const ColumnType type = layout_.columns[id].type;
            return (type.kind == ValueKind::Text || type.is_exact_number()) && layout_.key != std::vector{id};
        });
    }
    [[nodiscard]] std::optional<ColumnId> time(std::string_view verbs) const {
        std::vector<std::string> patterns;
        for (const std::string& verb : split(verbs, ' ')) {
            for (const char* ending : {"time", "at", "ts", "date", "on", "timestamp", "时间", ""})
                patterns.push_back(verb + ending);
            patterns.push_back("gmt" + verb);
        }
        return find(join(patterns, " "), [&](ColumnId id) { return layout_.columns[id].type.can_stamp(); });
    }

    /// Returns the name without its last word `id`, as `ds` for `ds_id`.
    [[nodiscard]] std::string stem_of(ColumnId id) const {
        std::vector<std::string> words = words_of(layout_.columns[id].source_name);
        if (!words.empty() && words.back() == "id") words.pop_back();
        return join(words, "");
    }

private:
    const Layout& layout_;
    std::vector<std::pair<std::string, ColumnId>> names_;
};

/// `creator_name` names another row, so a name with a prefix counts only if that stands for this table.
std::vector<ColumnId> infer_label(const Layout& layout, const NamedColumns& columns) {
    const std::vector<std::string> words = words_of(layout.table);
    std::vector<std::string> stems{join(words, ""), words.empty() ? "" : words.back()};
    if (stems.back().ends_with('s')) stems.push_back(stems.back().substr(0, stems.back().size() - 1));
    if (layout.key.size() == 1) stems.push_back(columns.stem_of(layout.key.front()));
    std::erase(stems, "");

    const std::string own_names = "name displayname realname fullname title 名称 姓名 标题";
    if (const auto id = columns.text(own_names)) return {*id};
    const auto first = columns.text("firstname givenname");
    const auto last = columns.text("lastname familyname surname");
    if (first && last) return {*first, *last};
    for (const std::string& stem : stems) {
        const auto id = columns.text(stem + "name " + stem + "nm " + stem + "title " + stem + "名称 " + stem);
        if (id && layout.key != std::vector{*id}) return {*id};
    }
    const auto id = columns.text(layout.is_history() ? "filename jobname taskname" : "nickname label caption");
    return id ? std::vector{*id} : std::vector<ColumnId>();
}

void infer_history_roles(ColumnMeanings& meanings, const Layout& layout, const NamedColumns& columns) {
    const auto set = [&](ReportRole role, std::optional<ColumnId> id) {
        if (id && id != layout.age) meanings.roles[role] = *id;
    };
    set(ReportRole::State, columns.code("state status *state *status result outcome *result *状态 *结果"));
    set(ReportRole::Type, columns.code("action operation type kind category tasktype jobtype *type *kind *类型"));
    set(ReportRole::Actor, columns.code("uid userid operatorid operator actorid actor createdby creatorid creator "
                                        "createby triggeredby submittedby submitter user username staffid 操作人"));
    set(ReportRole::Started,
        columns.time("running started start begin began run exec execute runstart execstart 开始"));
    set(ReportRole::Finished,
        columns.time("finished finish end ended completed complete done stop stopped runend execend 结束 完成"));

    const NamedColumns::Test is_other_id = [&](ColumnId id) {
        const std::string stem = columns.stem_of(id);
        return layout.key != std::vector{id} && meanings.of(ReportRole::Actor) != id && !stem.empty() &&
               stem != "dom" && stem != "tenant" && stem != "trace" && stem != "request" &&
               names_id(layout.columns[id].source_name);
    };
    const auto object = columns.find("resourceid resid objectid objid targetid entityid jobid *id", is_other_id);
    set(ReportRole::Object,
        object ? object : columns.text("resourcename resname objectname objname targetname jobname taskname filename"));
}

}  // namespace

ColumnMeanings meanings_of(const TableSpec& spec, const Layout& layout, std::span<const ForeignKey> foreign_keys) {
    const NamedColumns columns(layout);
    ColumnMeanings meanings{.label = infer_label(layout, columns)};
    const auto described = [&](const std::string& name) {
        const std::optional<ColumnId> id = layout.find(name);
        if (!id && !name.empty()) meanings.missing.push_back(name);
        return id;
    };
    if (const auto id = spec.label ? described(*spec.label) : std::nullopt) meanings.label = {*id};
    for (const ForeignKey& key : foreign_keys) {
        if (const auto id = layout.find(key.column)) meanings.references[*id] = key.table;
    }
    for (const auto& [column, table] : spec.references) {
        if (const auto id = described(column)) meanings.references[*id] = table;
    }

    if (layout.is_history()) {
        infer_history_roles(meanings, layout, columns);
    } else if (const auto id =
                   columns.code("modifiedby updatedby updateby modifyby lastmodifiedby lastupdatedby changedby "
                                "editedby modifier modifierid updater updaterid updateuser 修改人 更新人")) {
        meanings.roles[ReportRole::Actor] = *id;
    }
    for (const auto& [name, column] : spec.roles.columns) {
        const ReportRole role = from_name<ReportRole>(name).value();
        meanings.roles.erase(role);
        if (const auto id = described(column)) meanings.roles[role] = *id;
    }
    if (const auto object = meanings.of(ReportRole::Object)) {
        const std::string stem = columns.stem_of(*object);
        meanings.object_name = stem.ends_with("name") ? object : columns.text(stem + "name " + stem + "title");
    }
    meanings.creator = columns.code("createdby createby creatorid creator createuser 创建人");
    meanings.soft_delete =
        columns.find("isdel isdeleted isdelete deleted delflag deleteflag deletedflag deletedat deletetime 是否删除",
                     [](ColumnId) { return true; });
    if (spec.cursor && !layout.is_history()) meanings.stamp = layout.find(*spec.cursor);
    return meanings;
}

bool is_random_id(std::string_view value) {
    constexpr std::size_t shortest = 16;
    constexpr std::size_t longest = 64;
    const auto fits = [](char c) { return is_digit(c) || is_letter(c) || c == '-' || c == '_'; };
    return value.size() >= shortest && value.size() <= longest &&
           value.find_first_of("0123456789") != std::string_view::npos &&
           value.find_first_not_of("0123456789-_") != std::string_view::npos && std::ranges::all_of(value, fits);
}

bool is_failed_state(std::string_view state) {
    const std::string word = join(words_of(state), "");
    const auto is_affirmed = [&](const std::string& part) {
        const std::size_t at = word.find(part);
        const std::string before = word.substr(0, at);
        return at != std::string::npos && before != "no" && before != "not" && before != "non";
    };
    if (word.starts_with("无") || word.starts_with("未")) return false;
    return word == "err" ||
           std::ranges::any_of(split("fail error exception timeout timedout crash abort 失败 异常 错误 超时", ' '),
                               is_affirmed);
}

bool is_soft_deleted(const std::optional<std::string>& flag) {
    const std::string word = fold_case(flag.value_or(""));
    return !is_blank_stamp(word) && word != "n" && word != "no" && word != "f" && word != "false" && word != "否";
}

bool is_about_access(std::string_view table) {
    const std::vector<std::string> about_access = split(
        "user role permission privilege group grant acl auth member account staff person employee access 用户 角色 "
        "权限",
        ' ');
    return std::ranges::any_of(words_of(table), [&](const std::string& word) {
        return std::ranges::any_of(about_access,
                                   [&](const std::string& known) { return word == known || word == known + "s"; });
    });
}

}  // namespace gmsync
