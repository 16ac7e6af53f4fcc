#pragma once

#include "support/proxy.hpp"
#include "support/sample_tables.hpp"

namespace support {

/// A site that gmsync reaches through a proxy, with a `note` table long enough to be stopped in the middle.
struct ProxiedSite : Site {
    static constexpr int note_rows = 2000;
    /// Past all that gmsync asks of the catalog, and well short of the end of `note`.
    static constexpr std::size_t mid_read = 200'000;

    ProxiedSite() { prepare(); }
    explicit ProxiedSite(Engine warehouse_engine) : Site(warehouse_engine) { prepare(); }

    /// Gives every note a new body of 250 bytes that begins with `word`.
    void rewrite_notes(const std::string& word) {
        source.run(fmt::format("UPDATE note SET body = RPAD(CONCAT('{} ', id), 250, '.'), utime = NOW()", word));
    }

    Proxy proxy{source.server().port()};
    const Strings sync_notes{"sync", "--json", "--table", "note"};

private:
    void prepare() {
        environment["GMSYNC_SOURCE"] = source_url(proxy.port()) + "?read-timeout=60s";
        create_notes(*this, note_rows);
        rewrite_notes("old");
    }
};

}  // namespace support
