#include <unistd.h>

#include <fstream>

#include "db/s3/writing.hpp"
#include "messages/sinks.hpp"
#include "model/temporary_files.hpp"
#include "model/text.hpp"
#include "sinks/parquet/store.hpp"

namespace gmsync::parquet {
namespace {

/// S3 cannot rename, so a file is staged as a multipart upload that is not yet completed. A journal in the bucket names
/// the keys that may have such an upload, so that none outlasts a kill.
class BucketStaging final : public Staging {
public:
    BucketStaging(s3::Bucket& bucket, const std::string& prefix, const std::string& dataset, const bool& keeps_versions)
        : bucket_(bucket),
          prefix_(prefix),
          folder_(prefix + dataset + "/"),
          journal_(prefix + own_folder + "/" + dataset + ".uploads"),
          keeps_versions_(keeps_versions) {}
    BucketStaging(const BucketStaging&) = delete;
    BucketStaging& operator=(const BucketStaging&) = delete;
    ~BucketStaging() override {
        if (descriptor_ >= 0) close(descriptor_);
    }

    void begin(const std::vector<std::string>& paths) {
        const std::optional<std::string> unfinished = s3::get_object(bucket_, journal_);
        for (const std::string& path : split(unfinished.value_or(""), '\n')) {
            if (!path.empty()) s3::abort_uploads(bucket_, prefix_ + path);
        }
        has_journal_ = unfinished || !paths.empty();
        if (!paths.empty()) s3::put_object(bucket_, journal_, join(paths, "\n"));
    }

    void add(const std::string& path, const std::function<bool(const std::filesystem::path&)>& write) override {
        if (descriptor_ < 0) descriptor_ = open_nameless_file();
        if (descriptor_ < 0)
            throw Error(Fault::Failed,
                        msg::lake_path_unusable(temporary_folder(), std::generic_category().message(errno)));
        if (!write(path_of_descriptor(descriptor_))) return;
        std::ifstream file(path_of_descriptor(descriptor_), std::ios::binary);
        file.exceptions(std::ios::badbit);
        uploads_[path] = s3::upload_parts(bucket_, prefix_ + path, file);
    }

    void move_in(const std::string& path, const std::vector<std::string>& old_paths) override {
        for (const std::string& old_path : old_paths) remove(old_path);
        s3::complete(bucket_, uploads_.at(path));
    }

    void remove(const std::string& path) override {
        if (!deletes_versions([&] { s3::delete_versions(bucket_, prefix_ + path); }))
            s3::delete_object(bucket_, prefix_ + path);
    }

    std::vector<Warning> finish(OldVersions old_versions) override {
        if (old_versions == OldVersions::Swept) deletes_versions([&] { s3::delete_old_versions(bucket_, folder_); });
        if (has_journal_) s3::delete_object(bucket_, journal_);
        return warnings_;
    }

private:
    /// Returns false if there are no versions, or the account may not delete them.
    bool deletes_versions(const std::function<void()>& deletion) {
        try {
            if (keeps_versions_ && warnings_.empty()) deletion();
        } catch (const Error& error) {
            if (error.fault() != Fault::Failed) throw;
            warnings_.push_back({WarningCode::Export, msg::bucket_keeps_versions(error.message().without_advice())});
        }
        return keeps_versions_ && warnings_.empty();
    }

    s3::Bucket& bucket_;
    std::string prefix_;
    std::string folder_;
    std::string journal_;
    const bool& keeps_versions_;  ///< is known once the manifest has been written
    bool has_journal_ = false;
    int descriptor_ = -1;  ///< of the local file that each one is written to first
    std::map<std::string, s3::Upload> uploads_;
    std::vector<Warning> warnings_;
};

class BucketStore final : public Store {
public:
    explicit BucketStore(const s3::Location& location)
        : name_(location.bucket), prefix_(location.prefix), bucket_(location) {}

    [[nodiscard]] std::string location() const override { return "s3a://" + name_ + "/" + prefix_; }

    void open() override { bucket_.test_listing(prefix_); }

    std::optional<std::string> read(const std::string& path) override {
        return s3::get_object(bucket_, prefix_ + path);
    }
    void write(const std::string& path, const std::string& content) override {
        keeps_versions_ = s3::put_object(bucket_, prefix_ + path, content);
    }

    std::set<std::string> files_in(const std::string& folder) override {
        std::set<std::string> files;
        bucket_.list(prefix_ + folder + "/", [&](const s3::Object& object) {
            // Hadoop and the consoles mark folders with empty objects.
            if (!object.key.ends_with('/') && !object.key.ends_with("_$folder$"))
                files.insert(object.key.substr(prefix_.size()));
        });
        return files;
    }

    std::unique_ptr<Staging> stage(const std::string& dataset, const std::vector<std::string>& paths) override {
        auto staging = std::make_unique<BucketStaging>(bucket_, prefix_, dataset, keeps_versions_);
        staging->begin(paths);
        return staging;
    }

private:
    std::string name_;
    std::string prefix_;
    s3::Bucket bucket_;
    bool keeps_versions_ = false;
};

}  // namespace

std::unique_ptr<Store> make_store(const ServiceAddress& bucket) {
    return std::make_unique<BucketStore>(s3::locate(bucket, "--to", s3::process_variable));
}

}  // namespace gmsync::parquet
