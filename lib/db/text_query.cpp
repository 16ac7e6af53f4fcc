#include "db/text_query.hpp"

#include <soci/into.h>
#include <soci/session.h>
#include <soci/statement.h>
#include <soci/use.h>

namespace gmsync {

std::vector<TextRow> run_query(soci::session& session, const TextQuery& query) {
    struct Slot {
        std::string text;
        soci::indicator indicator = soci::i_ok;
    };
    std::vector<Slot> inputs;
    for (const auto& parameter : query.parameters) {
        inputs.push_back({parameter.value_or(""), parameter ? soci::i_ok : soci::i_null});
    }
    std::vector<Slot> outputs(query.columns);

    soci::statement statement(session);
    for (Slot& slot : inputs) statement.exchange(soci::use(slot.text, slot.indicator));
    for (Slot& slot : outputs) statement.exchange(soci::into(slot.text, slot.indicator));
    statement.alloc();
    statement.prepare(query.sql, soci::details::st_one_time_query);
    statement.define_and_bind();

    std::vector<TextRow> rows;
    for (bool more = statement.execute(true); more && !outputs.empty(); more = statement.fetch()) {
        TextRow& row = rows.emplace_back();
        for (const Slot& slot : outputs) {
            row.push_back(slot.indicator == soci::i_null ? std::nullopt : std::optional(slot.text));
        }
    }
    return rows;
}

}  // namespace gmsync
