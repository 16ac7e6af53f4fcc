#include "support/mirror.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <iterator>
#include <map>
#include <nlohmann/json.hpp>

namespace support {
namespace {

/// Types whose values can be spelt in more than one way, and the rest.
enum class Meaning { Bytes, Integer, Fraction, Float, Double, Instant };

struct Column {
    std::string name;
    Meaning meaning;
};

bool has(const Strings& names, const std::string& name) {
    return std::find(names.begin(), names.end(), name) != names.end();
}

Meaning meaning_of(const std::string& declared) {
    static const std::map<std::string, Meaning> meanings{
        {"tinyint", Meaning::Integer},  {"smallint", Meaning::Integer}, {"mediumint", Meaning::Integer},
        {"int", Meaning::Integer},      {"bigint", Meaning::Integer},   {"bit", Meaning::Integer},
        {"year", Meaning::Integer},     {"decimal", Meaning::Fraction}, {"datetime", Meaning::Fraction},
        {"time", Meaning::Fraction},    {"float", Meaning::Float},      {"double", Meaning::Double},
        {"timestamp", Meaning::Instant}};
    const auto found = meanings.find(declared.substr(0, declared.find_first_of("( ")));
    return found == meanings.end() ? Meaning::Bytes : found->second;
}

std::string without_trailing_zeros(std::string text) {
    if (text.find('.') == std::string::npos) return text;
    text.erase(text.find_last_not_of('0') + 1);
    if (text.back() == '.') text.pop_back();
    return text;
}

/// Seconds since 1970, from a date and time followed by `+08` or `+08:00`. The zero date is no instant.
std::string instant_of(const std::string& text) {
    if (text.starts_with("0000")) return "zero";
    std::tm time{};
    const char* rest = strptime(text.c_str(), "%Y-%m-%d %H:%M:%S", &time);
    const std::string tail = rest != nullptr ? rest : "";
    const std::size_t sign = tail.find_first_of("+-");
    std::tm zone{};
    if (sign == std::string::npos || strptime(&tail[sign], "%z", &zone) == nullptr) return "no instant: " + text;
    return std::to_string(timegm(&time) - zone.tm_gmtoff) + without_trailing_zeros(tail.substr(0, sign));
}

std::string canonical(std::string text, Meaning meaning) {
    switch (meaning) {
    case Meaning::Fraction: return without_trailing_zeros(std::move(text));
    case Meaning::Float: return fmt::to_string(static_cast<float>(std::strtod(text.c_str(), nullptr)));
    case Meaning::Double: return fmt::to_string(std::strtod(text.c_str(), nullptr));
    case Meaning::Instant: return instant_of(text);
    default: return text;
    }
}

Rows canonical(Rows rows, const std::vector<Column>& columns) {
    for (Row& row : rows) {
        for (std::size_t i = 0; i < columns.size(); ++i) {
            if (Cell& cell = row[i]) cell = canonical(std::move(*cell), columns[i].meaning);
        }
    }
    std::sort(rows.begin(), rows.end());
    return rows;
}

Rows source_rows(MysqlDatabase& source, const std::string& table, const std::vector<Column>& columns) {
    Strings terms;
    for (const Column& column : columns) {
        const std::string name = source.quoted(column.name);
        switch (column.meaning) {
        // Arithmetic undoes ZEROFILL, makes BIT a number, and prints a FLOAT with more than six digits.
        case Meaning::Integer: terms.push_back(name + " + 0"); break;
        case Meaning::Float: terms.push_back(name + " * 1e0"); break;
        case Meaning::Instant: terms.push_back("CONCAT(" + name + ", '+08:00')"); break;
        default: terms.push_back(name);
        }
    }
    return source.rows(fmt::format("SELECT {} FROM {}", fmt::join(terms, ", "), source.quoted(table)));
}

std::string original_of(const nlohmann::json& kept) {
    if (kept.is_string()) return kept;
    const std::string hex = kept.at("hex");
    std::string bytes;
    for (std::size_t i = 0; i < hex.size(); i += 2)
        bytes += static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16));
    return bytes;
}

Rows live_rows(Database& warehouse, const std::string& table, const std::vector<Column>& columns) {
    const Strings held = warehouse.columns(table);
    Strings terms;
    for (const Column& column : columns) {
        const std::string name = warehouse.quoted(column.name);
        const bool lacks_offset = column.meaning == Meaning::Instant && warehouse.engine() == Engine::MysqlWarehouse;
        terms.push_back(lacks_offset ? "CONCAT(" + name + ", '+08:00')" : name);
    }
    terms.emplace_back(has(held, "_gm_raw") ? "_gm_raw" : "NULL");
    Rows rows = warehouse.rows(fmt::format("SELECT {} FROM {}{}", fmt::join(terms, ", "), warehouse.quoted(table),
                                           has(held, "_gm_gone_at") ? " WHERE _gm_gone_at IS NULL" : ""));
    for (Row& row : rows) {
        const auto originals = nlohmann::json::parse(row.back().value_or("{}"));
        row.pop_back();
        for (std::size_t i = 0; i < columns.size() && !originals.empty(); ++i) {
            if (originals.contains(columns[i].name)) row[i] = original_of(originals.at(columns[i].name));
        }
    }
    return rows;
}

/// Adds a line for each of the first few rows that only `rows` has. Both are sorted.
void note_surplus(const std::string& side, const Rows& rows, const Rows& others, Strings& lines) {
    constexpr std::size_t samples = 3;
    Rows surplus;
    std::set_difference(rows.begin(), rows.end(), others.begin(), others.end(), std::back_inserter(surplus));
    for (std::size_t i = 0; i < std::min(samples, surplus.size()); ++i) {
        std::string line = fmt::format("{} of {} only in the {}:", i + 1, surplus.size(), side);
        for (const Cell& cell : surplus[i]) line += cell ? " [" + cell->substr(0, 80) + "]" : " NULL";
        lines.push_back(line);
    }
}

}  // namespace

Strings differences(MysqlDatabase& source, Database& warehouse, const std::string& table,
                    const Strings& ignored_columns) {
    std::vector<Column> columns;
    for (const Row& described : source.rows("SHOW COLUMNS FROM " + source.quoted(table))) {
        const std::string name = described.at(0).value_or("");
        if (!has(ignored_columns, name)) columns.push_back({name, meaning_of(described.at(1).value_or(""))});
    }
    const Rows wanted = canonical(source_rows(source, table, columns), columns);
    const Rows held = canonical(live_rows(warehouse, table, columns), columns);
    Strings lines;
    note_surplus("source", wanted, held, lines);
    note_surplus("warehouse", held, wanted, lines);
    return lines;
}

}  // namespace support
