#include "app/version.hpp"

#include <fmt/core.h>
#include <librdkafka/rdkafka.h>

#include "db/odbc/installed_drivers.hpp"
#include "messages/wording.hpp"
#include "model/text.hpp"
#include "sinks/parquet/duckdb_api.hpp"

namespace gmsync {

std::string version_text() {
    const std::vector<std::string> drivers = odbc::installed_drivers();
    return tr("gmsync {}\nOptional parts:\n  Parquet export  {}\n  ODBC drivers    {}\n  Kafka client    librdkafka {}",
              GMSYNC_VERSION, in_words(parquet::describe_library()),
              drivers.empty() ? tr("none in odbcinst.ini") : join(drivers), rd_kafka_version_str());
}

}  // namespace gmsync
