gmsync_library(db_odbc PUBLIC gmsync_model PRIVATE PkgConfig::odbc PkgConfig::utf8proc Threads::Threads)
