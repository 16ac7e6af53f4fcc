#include "warehouses/sql/stage.hpp"

#include "db/quoting.hpp"
#include "policy/changes.hpp"
#include "policy/checksum.hpp"
#include "warehouses/sql/change_sql.hpp"
#include "warehouses/sql/reading.hpp"
#include "warehouses/sql/versions.hpp"

namespace gmsync::sql {
namespace {

constexpr WallTime earliest_start = std::chrono::local_days(std::chrono::year(1) / 1 / 1);

std::vector<Field> stage_fields(const Layout& layout) {
    return data_fields(Part::Rows, layout, layout.live_columns()) + raw_field + row_fields(layout) +
           std::vector<Field>{{"_gm_op", bigint},      {"_gm_held", bigint},    {"_gm_reason", plain_text},
                              {"_gm_at", wall_time},   {"_gm_version", bigint}, {"_gm_since", wall_time},
                              {"_gm_until", wall_time}};
}

TemporaryTable stage_table(const Layout& layout, const Dialect& dialect) {
    std::vector<std::string> definitions;
    for (const Field& field : stage_fields(layout)) {
        definitions.push_back(quote_name(field.name) + " " +
                              (field.name == "_gm_raw" ? dialect.json_type() : dialect.field_type(field)));
    }
    return {stage_name, std::move(definitions)};
}

}  // namespace

Stage::Stage(const Database& database, const Layout& layout, RowEncoder& encoder)
    : database_(database), layout_(layout), encoder_(encoder), table_(stage_table(layout, database.dialect)) {
    database.session.execute(database.dialect.create_temporary(table_));
    writer_ = database.session.writer(table_.name, stage_fields(layout), TableAge::Old);
}

SealedRecords Stage::apply(const RowBatch& rows, std::span<const Change> changes, CommitStamp stamp) {
    std::set<Op> ops;
    for (const Change& change : changes) {
        write(rows, change, stamp.seq);
        ops.insert(change.op);
    }
    encoder_.flush(*writer_);
    database_.execute_all(apply_staged(database_, layout_, ops, stamp));

    // A checksum covers the dropped columns too, which no batch of the source has, so the records are read back.
    SealedRecords sealed;
    const Reading reading(database_, layout_);
    const std::vector<ColumnId> columns = layout_.all_columns();
    if (const auto marking = mark_staged_gone(database_, layout_, ops, stamp, reading.select_list(columns))) {
        database_.execute_all({marking->statement});
        reading.scan_selected(marking->query, columns, [&](StoredRow&& row) { sealed.gone += checksum_of(row); });
    }
    if (const auto from = versions_closed(database_, layout_, ops, stamp)) {
        scan_versions(database_, layout_, *from, columns,
                      [&](Version&& version) { sealed.closed += checksum_of(version); });
    }
    database_.session.execute(database_.dialect.empty_temporary(table_));
    return sealed;
}

std::int64_t Stage::open_versions(std::span<const FirstVersion> versions, CommitStamp stamp) {
    for (const FirstVersion& first : versions) {
        const Change change{.op = Op::Rehash,
                            .id = first.row.id,
                            .fingerprint = first.row.fingerprint,
                            .boundary = first.start,
                            .version_id = first.version_id};
        write(RowBatch(), change, stamp.seq);
    }
    encoder_.flush(*writer_);
    const std::int64_t opened = database_.session.execute(open_staged_versions(database_, layout_, stamp));
    database_.session.execute(database_.dialect.empty_temporary(table_));
    return opened;
}

void Stage::drop() {
    database_.session.execute(database_.dialect.drop_temporary(table_));
}

void Stage::write(const RowBatch& rows, const Change& change, std::int64_t seq) {
    RowWriter& out = *writer_;
    if (traits(change.op).carries_row) {
        encoder_.write(out, rows, change.row, Part::Rows);
    } else {
        encoder_.write_nulls(out);
    }
    write_identity(out, layout_, change, seq);
    out.integer(static_cast<int>(change.op));
    out.integer(change.stored_key);
    out.value(name_of(change.reason));
    out.boundary(change.boundary);
    out.integer(change.version_id);
    out.boundary(change.open_since.value_or(earliest_start));
    out.boundary(change.closed_at.value_or(change.boundary));
    out.end_row();
}

}  // namespace gmsync::sql
