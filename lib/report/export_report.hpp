#pragma once

#include <span>

#include "model/dataset.hpp"

namespace gmsync {

/// How one table fared in an export to a broker.
struct TopicExport {
    std::string table;
    std::string topic;
    std::int64_t events = 0;
    std::int64_t offset = 0;  ///< of the last one that has arrived
    std::vector<Warning> warnings;
    std::optional<Error> error;
};

std::string export_text(const std::string& destination, std::span<const TopicExport> tables);
std::string export_json(const std::string& destination, std::span<const TopicExport> tables);

std::string export_text(const std::string& destination, std::span<const TableExport> tables);
std::string export_json(const std::string& destination, std::span<const TableExport> tables);
std::string ddl_json(const std::string& destination, const std::string& statements);

}  // namespace gmsync
