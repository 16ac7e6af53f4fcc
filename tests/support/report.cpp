#include "support/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ostream>
#include <stdexcept>

namespace support {
namespace {

using nlohmann::json;

std::string text_or_empty(const json& value) {
    return value.is_null() ? "" : value.get<std::string>();
}

TableResult table_result(const json& entry) {
    TableResult result{.table = entry.at("table"),
                       .status = entry.at("status"),
                       .mode = text_or_empty(entry.at("mode")),
                       .read = entry.at("read"),
                       .written = {entry.at("inserted"), entry.at("updated"), entry.at("gone")},
                       .error = text_or_empty(entry.at("error"))};
    if (entry.at("seconds").get<double>() < 0) throw std::runtime_error("`seconds` is negative");
    for (const json& warning : entry.at("warnings")) {
        result.warning_codes.push_back(warning.at("code"));
        result.warning_text += warning.at("message").get<std::string>() + '\n';
    }
    return result;
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Written& written) {
    return out << fmt::format("{} inserted, {} updated, {} gone", written.inserted, written.updated, written.gone);
}

bool TableResult::warned(const std::string& code) const {
    return std::find(warning_codes.begin(), warning_codes.end(), code) != warning_codes.end();
}

Report::Report(Outcome outcome) : Outcome(std::move(outcome)) {
    if (out.empty()) return;
    try {
        const json document = json::parse(out);
        if (document.at("format") != 1) throw std::runtime_error("`format` is not 1");
        for (const json& entry : document.at("tables")) tables.push_back(table_result(entry));
    } catch (const std::exception& error) {
        throw std::runtime_error(fmt::format("not the documented JSON: {}\n{}{}", error.what(), out, err));
    }
}

TableResult Report::operator[](const std::string& table) const {
    for (const TableResult& result : tables) {
        if (result.table == table) return result;
    }
    throw std::runtime_error(fmt::format("{} is not in the report (exit {}):\n{}{}", table, exit_code, out, err));
}

Strings Report::with_status(const std::string& status) const {
    Strings names;
    for (const TableResult& result : tables) {
        if (result.status == status) names.push_back(result.table);
    }
    return names;
}

}  // namespace support
