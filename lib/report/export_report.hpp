#pragma once

#include <span>

#include "model/dataset.hpp"
#include "model/event.hpp"

namespace gmsync {

std::string export_text(const std::string& destination, std::span<const TopicDelivery> tables);
std::string export_json(const std::string& destination, std::span<const TopicDelivery> tables);

std::string export_text(const std::string& destination, std::span<const TableExport> tables);
std::string export_json(const std::string& destination, std::span<const TableExport> tables);
std::string ddl_json(const std::string& destination, const std::string& statements);

}  // namespace gmsync
