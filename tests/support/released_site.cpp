#include "support/released_site.hpp"

namespace support {

std::filesystem::path restore_release(Site& site, int format) {
    std::filesystem::path kept = std::filesystem::path(GMSYNC_FIXTURES) / fmt::format("format-{}", format);
    site.source.run(read_file(kept / "source.sql"));
    site.warehouse.run(read_file(kept / (site.on_sqlite()  ? "sqlite.sql"
                                         : site.on_mysql() ? "mysql.sql"
                                                           : "postgres.sql")));
    // A dump leaves its own settings in the session.
    site.source.disconnect();
    site.warehouse.disconnect();
    std::filesystem::copy(kept / "tables.d", site.folder / "tables.d");
    site.environment["GMSYNC_MASK_KEY"] = "fixture";
    site.pass(
        std::chrono::seconds(std::stoll(site.source.value("SELECT TIMESTAMPDIFF(SECOND, NOW(), '2026-05-02 08:00')"))));
    return kept;
}

}  // namespace support
