#pragma once

#include <memory>

#include "sources/mysql/binlog/charset.hpp"
#include "sources/mysql/binlog/definition.hpp"

namespace gmsync::mysql::binlog {

/// What the decoder has to ask the server, because the log does not say it.
class Catalog {
public:
    virtual ~Catalog() = default;

    /// As it is now. Empty if there is no such table, or the account may not see it.
    virtual Definition definition(const TableName& table) = 0;
    virtual std::shared_ptr<const Charset> charset(const std::string& name) = 0;
};

}  // namespace gmsync::mysql::binlog
