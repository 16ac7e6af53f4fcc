#include "db/odbc/installed_drivers.hpp"

#include <sql.h>
#include <sqlext.h>

#include <array>
#include <memory>

namespace gmsync::odbc {

std::vector<std::string> installed_drivers() {
    SQLHENV environment = nullptr;
    if (!SQL_SUCCEEDED(SQLAllocEnv(&environment))) return {};
    const std::unique_ptr<void, decltype(&SQLFreeEnv)> owner(environment, SQLFreeEnv);
    std::vector<std::string> names;
    constexpr SQLSMALLINT longest = 256;
    std::array<SQLCHAR, longest> name{};
    while (true) {
        const SQLRETURN outcome = SQLDrivers(environment, names.empty() ? SQL_FETCH_FIRST : SQL_FETCH_NEXT, name.data(),
                                             longest, nullptr, nullptr, 0, nullptr);
        if (!SQL_SUCCEEDED(outcome)) return names;
        names.emplace_back(reinterpret_cast<const char*>(name.data()));
    }
}

}  // namespace gmsync::odbc
