#include "sinks/parquet/sink.hpp"

#include <regex>

#include "messages/sinks.hpp"
#include "model/text.hpp"
#include "sinks/parquet/update.hpp"

namespace gmsync {
namespace parquet {
namespace {

template <typename Work>
auto with_file_errors(const Work& work) {
    try {
        return work();
    } catch (const std::filesystem::filesystem_error& failure) {
        throw Error(Fault::Failed, msg::lake_path_unusable(failure.path1().string(), failure.code().message()));
    }
}

/// Hive or its reader of Parquet takes these for separators, even in a quoted name.
std::string hive_column_name(const std::string& name) {
    std::string plain = name;
    std::ranges::replace_if(
        plain, [](char c) { return std::string_view(" \t\n,.:;=(){}").find(c) != std::string_view::npos; }, '_');
    return plain == name ? name : plain + "_" + short_hash(name);
}

class ParquetLake final : public Lake {
public:
    explicit ParquetLake(LakeEndpoint endpoint)
        : endpoint_(std::move(endpoint)),
          store_(std::visit([](const auto& place) { return make_store(place); }, endpoint_.place)) {}

    [[nodiscard]] std::string address() const override { return endpoint_.address(); }

    SinkLimits open() override {
        writer_ = make_file_writer();
        with_file_errors([&] { store_->open(); });
        if (endpoint_.metastore) metastore_.emplace(*endpoint_.metastore, settings().id, location());
        return limits();
    }

    SinkLimits limits() override {
        // DuckDB keeps only a decimal of over 18 digits in the fixed bytes that Hive expects.
        constexpr int digits_of_wide_decimal = 19;
        SinkLimits limits{SinkLimits::Times{WallTime::min(), WallTime::max()}};
        if (settings().types == LakeTypes::OfHive) limits = {std::nullopt, digits_of_wide_decimal, hive_column_name};
        limits.repeats_history = settings().is_of_first_release;
        return limits;
    }

    std::string name_for(const std::string& table) override {
        std::string name = plain_name(table, "_");
        if (!name.starts_with('_')) return name;
        return "t" + name + (name == table ? "_" + short_hash(table) : "");
    }

    std::optional<ExportPosition> position(const std::string& dataset) override {
        const auto manifest = with_file_errors([&] { return read_manifest(*store_, dataset); });
        return manifest ? std::optional(manifest->position) : std::nullopt;
    }

    std::vector<std::string> datasets() override {
        return with_file_errors([&] { return datasets_in(*store_); });
    }

    Delivery update(Feed& feed, std::optional<std::int64_t> after_seq) override {
        const OpenLake lake{*store_, *writer_, settings(), metastore_ ? &*metastore_ : nullptr};
        return with_file_errors([&] {
            // An export that is refused the lake never comes here, and so changes none of its settings.
            if (!has_stored_settings_ && read_settings(*store_) != settings()) write_settings(*store_, settings());
            has_stored_settings_ = true;
            return update_dataset(lake, feed, after_seq);
        });
    }

    std::string external_tables(std::span<const Dataset> datasets, DdlDialect dialect) override {
        std::vector<ExternalTable> tables;
        for (const Dataset& dataset : datasets) {
            ExternalTable& table = tables.emplace_back(ExternalTable{dataset});
            const auto manifest = with_file_errors([&] { return read_manifest(*store_, dataset.name); });
            table.differs_from_files = manifest && manifest->columns != declared_columns(dataset);
            for (const auto& [folder, has_rows] : manifest.value_or(Manifest()).folders(dataset)) {
                if (!has_rows) table.emptied_partitions.push_back(folder);
            }
        }
        return parquet::external_tables(tables, location(), dialect, settings().types);
    }

private:
    std::string location() { return settings().location.empty() ? store_->location() : settings().location; }

    bool has_files_of_first_release(const std::string& dataset) {
        static const std::regex without_suffix(R"(.*part-\d+\.parquet)");
        return std::ranges::any_of(store_->files_in(dataset),
                                   [](const std::string& file) { return std::regex_match(file, without_suffix); });
    }

    const LakeSettings& settings() {
        if (settings_) return *settings_;
        LakeSettings found = with_file_errors([&] {
            if (const std::optional<LakeSettings> stored = read_settings(*store_)) return *stored;
            const auto is_old = [&](const std::string& dataset) { return has_files_of_first_release(dataset); };
            return LakeSettings{.is_of_first_release = std::ranges::any_of(datasets_in(*store_), is_old),
                                .id = random_hex()};
        });
        found.types = endpoint_.types.value_or(found.types);
        found.location = endpoint_.location.value_or(found.location);
        return settings_.emplace(found);
    }

    LakeEndpoint endpoint_;
    std::unique_ptr<Store> store_;
    bool has_stored_settings_ = false;
    std::optional<LakeSettings> settings_;
    std::unique_ptr<FileWriter> writer_;
    std::optional<Metastore> metastore_;
};

}  // namespace
}  // namespace parquet

std::unique_ptr<Lake> make_sink(const LakeEndpoint& endpoint) {
    return std::make_unique<parquet::ParquetLake>(endpoint);
}

}  // namespace gmsync
