#include "catalogs/elasticsearch/description.hpp"

#include "db/service/column_list.hpp"
#include "model/text.hpp"

namespace gmsync::elasticsearch {
namespace {

using service::Json;
using service::member;
using service::text_of;

/// Takes a whole mapping or one field of it. Any field may be missing from a document, so all are nullable.
void add_mapped_fields(const Json& mapping, const std::string& parent, service::ColumnList& columns) {
    for (const char* kind : {"properties", "fields", "runtime"}) {
        const Json& fields = member(mapping, kind);
        if (!fields.is_object()) continue;
        for (const auto& field : fields.items()) {
            const service::ColumnList::Level level(columns);
            const std::string name = service::nested_name(parent, field.key());
            const std::string type = text_of(field.value(), "type");
            columns.add(
                {name, type.empty() ? "object" : type, true, text_of(member(field.value(), "meta"), "description")});
            add_mapped_fields(field.value(), name, columns);
        }
    }
}

/// Keeps three settings. The rest change by themselves, as under a lifecycle policy, or say nothing of the structure.
std::map<std::string, std::string> properties_of_index(const Json& definition) {
    std::map<std::string, std::string> properties;
    for (const std::string setting : {"number_of_shards", "lifecycle.name", "default_pipeline"}) {
        const std::string value = text_of(member(definition, "settings"), "index." + setting);
        if (!value.empty()) properties[setting] = service::excerpt(value);
    }
    return properties;
}

}  // namespace

std::optional<CatalogTable> describe_target(const std::string& name, const Target& target, const Json& definitions) {
    CatalogTable table{.name = name, .is_partitioned = target.kind != TargetKind::Alias};
    service::ColumnList columns;
    for (const std::string& index : target.indexes) {
        const Json& mapping = member(member(definitions, index), "mappings");
        if (!mapping.is_object()) return std::nullopt;
        try {
            add_mapped_fields(mapping, "", columns);
        } catch (const service::UnreadableSchema&) {
            return std::nullopt;
        }
        table.comment = text_of(member(mapping, "_meta"), "description");
    }
    table.columns = std::move(columns).take();
    switch (target.kind) {
    case TargetKind::Index:
        table.type = "index";
        table.properties = properties_of_index(member(definitions, name));
        break;
    case TargetKind::Alias:
        table.type = "alias";
        table.properties["indexes"] = join(target.members, ",");
        break;
    case TargetKind::DataStream: table.type = "data stream"; break;
    }
    return table;
}

}  // namespace gmsync::elasticsearch
