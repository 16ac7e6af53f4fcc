#include "report/inspect_policy.hpp"

#include <fmt/core.h>

#include "messages/labels.hpp"
#include "messages/wording.hpp"
#include "model/text.hpp"
#include "report/format/json.hpp"
#include "report/format/terminal_text.hpp"
#include "report/format/text_table.hpp"

namespace gmsync {
namespace {

std::string effect_of(const AppliedSetting& setting) {
    if (setting.key == "mask") return setting.value;
    if (setting.key == "only") return tr("only {}", shortened(setting.value, 40));
    if (setting.key == "keep") return tr("kept");
    return setting.key == "unversioned" ? tr("unversioned") : tr("not read");
}

std::string cause_of(const AppliedSetting& setting, const InspectedTable& table) {
    const std::string place = setting.layer == Layer::File ? table.spec.name + ".json" : label_of(setting.layer);
    if (setting.entry.empty()) return tr("not among the columns of {}", place);
    return tr("{} {} of {}", setting.key, setting.entry, place);
}

bool can_be_default(const SuggestedMask& mask, const Inspection& inspection) {
    const auto has_it_harmless = [&](const InspectedTable& table) {
        const auto is_for_it = [&](const SuggestedMask& other) {
            return same_name(other.column, mask.column) &&
                   (other.rule.pattern == other.column) == (mask.rule.pattern == mask.column);
        };
        return table.schema && table.spec.enabled && table.schema->find(mask.column) != nullptr &&
               std::ranges::none_of(table.suggested_masks, is_for_it);
    };
    return mask.suits_any_table ||
           (inspection.has_all_tables && std::ranges::none_of(inspection.tables, has_it_harmless));
}

std::string as_member(const MaskRule& rule) {
    return printable(Json(rule.pattern).text() + ": " + Json(rule.mask).text());
}

}  // namespace

std::string describe_policy(const InspectedTable& table, const std::string& column) {
    const auto found = table.policy.find(column);
    if (found == table.policy.end()) return "";
    std::vector<std::string> parts;
    for (const AppliedSetting& setting : found->second)
        parts.push_back(tr("{} ({})", effect_of(setting), cause_of(setting, table)));
    return listed(parts);
}

std::string policy_table(const Inspection& inspection) {
    TextTable text({{tr("table")}, {tr("column")}, {tr("policy")}, {tr("set by")}});
    bool has_any = false;
    for (const InspectedTable& table : inspection.tables) {
        for (const auto& [column, settings] : table.policy) {
            for (const AppliedSetting& setting : settings)
                text.add({table.spec.name, column, effect_of(setting), cause_of(setting, table)});
            has_any = true;
        }
    }
    return has_any ? "\n" + text.render() : "";
}

std::vector<MaskRule> suggested_default_masks(const Inspection& inspection) {
    std::map<std::string, MaskRule> by_pattern;
    for (const InspectedTable& table : inspection.tables) {
        for (const SuggestedMask& suggested : table.suggested_masks) {
            if (!can_be_default(suggested, inspection)) continue;
            const MaskRule& rule = suggested.rule;
            Mask& mask = by_pattern.try_emplace(fold_case(rule.pattern), rule).first->second.mask;
            mask = std::max(mask, rule.mask);
        }
    }
    // A default applies to every table, and only a hash leaves a key usable.
    for (const InspectedTable& table : inspection.tables) {
        for (const std::string& column : table.key) {
            if (const auto found = by_pattern.find(fold_case(column)); found != by_pattern.end())
                found->second.mask = Mask::Hash;
        }
    }
    std::vector<MaskRule> rules;
    for (const auto& entry : by_pattern) rules.push_back(entry.second);
    return rules;
}

std::string masks_to_paste(const Inspection& inspection) {
    const std::vector<MaskRule> defaults = suggested_default_masks(inspection);
    bool needs_key = std::ranges::count(defaults, Mask::Hash, &MaskRule::mask) > 0;
    std::vector<std::string> members(defaults.size());
    std::ranges::transform(defaults, members.begin(), as_member);
    std::string out;
    if (!defaults.empty()) {
        out =
            tr("\nTo mask these, review this block and merge it into the config file. It applies to every table.\n\n") +
            "  \"defaults\": {\n    \"mask\": {\n      " + join(members, ",\n      ") + "\n    }\n  },\n";
    }
    std::string descriptors;
    for (const InspectedTable& table : inspection.tables) {
        members.clear();
        for (const SuggestedMask& suggested : table.suggested_masks) {
            if (can_be_default(suggested, inspection)) continue;
            members.push_back(as_member(suggested.rule));
            needs_key = needs_key || suggested.rule.mask == Mask::Hash;
        }
        if (!members.empty())
            descriptors += fmt::format("  {}.json: {{\"mask\": {{{}}}}}\n", printable(table.spec.name), join(members));
    }
    if (!descriptors.empty())
        out += tr("\nOther tables may have harmless columns of these names, so put each into its table's "
                  "descriptor.\nThat is a file in the folder tables.d, beside the config file; create what is "
                  "missing.\n\n") +
               descriptors;
    const auto redacts_whole = [](const InspectedTable& table) {
        return std::ranges::any_of(table.suggested_masks, [](const SuggestedMask& suggested) {
            return suggested.rule.mask == Mask::Redact && suggested.rule.pattern == suggested.column;
        });
    };
    if (std::ranges::any_of(inspection.tables, redacts_whole))
        out += tr(
            "\n\"redact\" replaces the whole value in every row, and what the source purges cannot be read again.\n");
    return out + (needs_key ? tr("\nA hash also needs \"mask_key_file\" in the config file; `openssl rand -hex -out "
                                 "mask.key 32 && chmod 600 mask.key` makes one.\n")
                            : "");
}

}  // namespace gmsync
