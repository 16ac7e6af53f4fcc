#pragma once

#include <filesystem>

#include "support/database.hpp"
#include "support/folder.hpp"

struct sqlite3;

namespace support {

/// A real number is given in the fewest decimal digits that tell it from its neighbours.
class SqliteDatabase final : public Database {
public:
    /// In a folder of its own. The file is not made until SQL is run.
    SqliteDatabase();
    explicit SqliteDatabase(std::filesystem::path path);

    Rows rows(const std::string& sql) override;
    [[nodiscard]] std::string url() const override { return "sqlite:" + path_.string(); }
    [[nodiscard]] Engine engine() const override { return Engine::Sqlite; }
    Strings tables() override;
    Strings columns(const std::string& table) override;
    void disconnect() override { connection_.reset(); }

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    sqlite3* connection();

    TempFolder folder_;
    std::filesystem::path path_;
    std::shared_ptr<sqlite3> connection_;
};

}  // namespace support
