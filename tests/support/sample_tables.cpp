#include "support/sample_tables.hpp"

namespace support {

void create_notes(Site& site, int rows) {
    site.source.run("CREATE TABLE note (id INT PRIMARY KEY, body TEXT, utime DATETIME NULL, KEY (utime))");
    site.source.run("INSERT INTO note SELECT n, CONCAT('note ', n), NOW() - INTERVAL 3 DAY FROM " + numbers(1, rows));
    site.describe("note", R"({"cursor": "utime", "full_below_rows": 0})");
}

void create_jobs(Site& site, int rows) {
    site.source.run(
        "CREATE TABLE job (id INT AUTO_INCREMENT PRIMARY KEY, state VARCHAR(20), ctime DATETIME NULL, KEY (ctime))");
    site.source.run("INSERT INTO job SELECT n, 'done', NOW() - INTERVAL (24 * n - 12) HOUR FROM " + numbers(1, rows));
    describe_jobs(site);
}

void describe_jobs(const Site& site, const std::string& more_keys) {
    site.describe("job", fmt::format(R"({{"kind": "history", "cursor": "ctime", "created": "ctime", )"
                                     R"("retention": "35d"{}{}}})",
                                     more_keys.empty() ? "" : ", ", more_keys));
}

}  // namespace support
