#include "policy/catalog/breaking.hpp"

#include "messages/catalog_commands.hpp"
#include "messages/common.hpp"
#include "model/text.hpp"
#include "policy/privacy/sensitive_values.hpp"

namespace gmsync {
namespace {

/// Holds a type such as `decimal(10,2) unsigned` in its parts.
struct TypeWords {
    explicit TypeWords(std::string_view type) {
        const std::size_t open = type.find('(');
        const std::size_t close = type.rfind(')');
        std::string words = in_lower_ascii(std::string(type));
        if (open < close && close != std::string_view::npos) {
            arguments = type.substr(open + 1, close - open - 1);
            words.erase(open, close + 1 - open);
        }
        is_unsigned = words.find(" unsigned") != std::string::npos;
        base = replace_all(replace_all(words, " unsigned", ""), " zerofill", "");
    }

    /// Reads `20 char` as 20.
    [[nodiscard]] std::optional<std::int64_t> number(std::size_t place) const {
        const std::vector<std::string> parts = split(replace_all(arguments, ", ", ","), ',');
        return place < parts.size() ? parse_number<std::int32_t>(parts[place].substr(0, parts[place].find(' ')))
                                    : std::nullopt;
    }

    /// Finds the base among groups of names, and returns the group's number.
    [[nodiscard]] std::optional<std::int64_t> rank(
        std::initializer_list<std::pair<std::int64_t, const char*>> groups) const {
        for (const auto& [value, names] : groups) {
            if (std::ranges::count(split(names, ','), base) > 0) return value;
        }
        return std::nullopt;
    }

    /// Counts the bits of a whole number's magnitude.
    [[nodiscard]] std::optional<std::int64_t> bits() const {
        const auto signed_bits = rank({{7, "tinyint,byte,int8"},
                                       {15, "smallint,short,int16"},
                                       {23, "mediumint"},
                                       {31, "int,integer,int32"},
                                       {63, "bigint,long,int64"}});
        return signed_bits ? std::optional(*signed_bits + (is_unsigned ? 1 : 0)) : std::nullopt;
    }
    [[nodiscard]] bool is_decimal() const { return rank({{1, "decimal,numeric,number"}}).has_value(); }
    [[nodiscard]] std::int64_t whole_digits() const {
        return bits() ? *bits() * 301 / 1000 + 1 : number(0).value_or(unlimited) - number(1).value_or(0);
    }
    [[nodiscard]] std::int64_t fraction_digits() const {
        return bits() ? 0 : number(1).value_or(number(0) ? 0 : unlimited);
    }
    [[nodiscard]] std::optional<std::int64_t> text_length() const {
        if (rank({{1, "char,character,nchar,varchar,nvarchar,varchar2,nvarchar2,character varying"}}))
            return number(0).value_or(unlimited);
        return rank({{255, "tinytext"},
                     {65'535, "text"},
                     {16'777'215, "mediumtext"},
                     {unlimited, "longtext,string,clob,nclob"}});
    }
    [[nodiscard]] std::optional<std::int64_t> binary_length() const {
        if (rank({{1, "binary,varbinary,raw"}})) return number(0).value_or(unlimited);
        return rank(
            {{255, "tinyblob"}, {65'535, "blob"}, {16'777'215, "mediumblob"}, {unlimited, "longblob,bytea,bytes"}});
    }
    [[nodiscard]] std::optional<std::int64_t> float_rank() const {
        return rank({{1, "half_float"}, {2, "float,real"}, {3, "double,double precision"}});
    }
    /// PostgreSQL keeps six digits of a second unless it is told otherwise, and MySQL none.
    [[nodiscard]] std::int64_t second_digits() const { return number(0).value_or(base.ends_with(" zone") ? 6 : 0); }

    static constexpr std::int64_t unlimited = INT32_MAX;
    std::string base;
    std::string arguments;
    bool is_unsigned = false;
};

/// Lists the first few, since a warning has to stay readable.
std::vector<Message> first_few(std::vector<Message> all) {
    constexpr std::ptrdiff_t most = 5;
    if (std::ssize(all) <= most) return all;
    const Message rest = msg::further_items(with_commas(std::ssize(all) - most));
    all.erase(all.begin() + most, all.end());
    all.push_back(rest);
    return all;
}

}  // namespace

bool is_widening(std::string_view from, std::string_view to) {
    if (from.ends_with("[]") && to.ends_with("[]"))
        return is_widening(from.substr(0, from.size() - 2), to.substr(0, to.size() - 2));
    // Only PostgreSQL spells out `character`, and its `text` has no limit.
    const bool is_postgres = from.starts_with("character") || to.starts_with("character");
    const TypeWords old(is_postgres && from == "text" ? "string" : from);
    const TypeWords now(is_postgres && to == "text" ? "string" : to);
    if (now.is_unsigned && !old.is_unsigned) return false;
    if (old.bits() && now.bits()) return now.bits() >= old.bits();
    if ((old.bits() || old.is_decimal()) && now.is_decimal())
        return now.whole_digits() >= old.whole_digits() && now.fraction_digits() >= old.fraction_digits();
    if (old.text_length() && now.text_length()) return now.text_length() >= old.text_length();
    if (old.binary_length() && now.binary_length()) return now.binary_length() >= old.binary_length();
    if (old.float_rank() && now.float_rank() && now.arguments.empty()) return now.float_rank() >= old.float_rank();
    if (old.base == "date") return now.base == "date" || now.base == "datetime" || now.base.starts_with("timestamp");
    if (old.base != now.base) return false;
    if (old.base == "enum" || old.base == "set") {
        const auto is_kept = [&](const std::string& member) {
            return std::ranges::count(split(now.arguments, ','), member) > 0;
        };
        return std::ranges::all_of(split(old.arguments, ','), is_kept);
    }
    const bool is_time = old.base.find("time") != std::string::npos;
    return is_time ? now.second_digits() >= old.second_digits() : old.arguments == now.arguments;
}

CatalogEvent mark_breaking(CatalogEvent event) {
    for (FieldChange& change : event.changes)
        change.is_breaking = change.kind == FieldChangeKind::DropColumn ||
                             (change.kind == FieldChangeKind::ChangeColumn && !is_widening(change.from, change.to));
    return event;
}

std::vector<Warning> warnings_of_changes(const SystemResult& result) {
    std::vector<Message> breaking;
    std::vector<Message> sensitive;
    for (const CatalogEvent& event : result.events) {
        const std::string table = event.database + "." + event.table;
        if (event.kind == EventKind::TableDrop) breaking.push_back(msg::table_was_dropped(table));
        for (const FieldChange& change : event.changes) {
            if (change.is_breaking)
                breaking.push_back(change.kind == FieldChangeKind::DropColumn
                                       ? msg::column_was_dropped(table, change.name)
                                       : msg::column_was_narrowed(table, change.name, change.from, change.to));
            if (change.kind == FieldChangeKind::NewColumn &&
                sensitivity_of_name(change.name.substr(change.name.rfind('.') + 1)))
                sensitive.push_back(msg::verbatim(table + "." + change.name));
        }
    }
    std::vector<Warning> warnings;
    if (!breaking.empty())
        warnings.push_back({WarningCode::BreakingChange, msg::breaking_changes(first_few(breaking), result.system)});
    if (!sensitive.empty())
        warnings.push_back({WarningCode::SensitiveColumn, msg::new_sensitive_columns(first_few(sensitive))});
    return warnings;
}

}  // namespace gmsync
