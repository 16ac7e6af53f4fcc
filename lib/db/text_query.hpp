#pragma once

#include <optional>
#include <string>
#include <vector>

namespace soci {
class session;
}

namespace gmsync {

using TextRow = std::vector<std::optional<std::string>>;

/// A small catalog or bookkeeping statement. Rows of tables never go this way: SOCI buffers whole results.
struct TextQuery {
    std::string sql;  ///< with `:1`, `:2` and so on, each once and in order
    TextRow parameters;
    std::size_t columns = 0;
};

/// Throws soci::soci_error, which only the connection can put into words.
std::vector<TextRow> run_query(soci::session& session, const TextQuery& query);

}  // namespace gmsync
