#include "app/version.hpp"

#include <fmt/core.h>

#include "db/odbc/installed_drivers.hpp"
#include "model/text.hpp"
#include "sinks/parquet/duckdb_api.hpp"

namespace gmsync {

std::string version_text() {
    const std::vector<std::string> drivers = odbc::installed_drivers();
    return fmt::format(
        "gmsync {}\n"
        "Optional parts:\n"
        "  Parquet export  {}\n"
        "  ODBC drivers    {}",
        GMSYNC_VERSION, parquet::describe_library(), drivers.empty() ? "none in odbcinst.ini" : join(drivers));
}

}  // namespace gmsync
