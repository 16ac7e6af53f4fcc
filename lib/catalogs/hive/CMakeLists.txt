gmsync_library(catalog_hive PUBLIC gmsync_ports
               PRIVATE gmsync_db gmsync_db_hive gmsync_db_mysql nlohmann_json::nlohmann_json PkgConfig::mariadb
                       PkgConfig::openssl)
