gmsync_library(warehouse_sql PUBLIC gmsync_ports gmsync_db PRIVATE nlohmann_json::nlohmann_json)
