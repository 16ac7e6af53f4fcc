#pragma once

#include <filesystem>

#include "ports/sink.hpp"

namespace gmsync::parquet {

class FileWriter {
public:
    virtual ~FileWriter() = default;

    /// Writes the first columns of all the rows to a Parquet file, and returns how many they were. For no rows it
    /// makes no file.
    virtual std::int64_t write(const std::filesystem::path& file, std::span<const DatasetColumn> columns,
                               RowStream& rows) = 0;
};

/// Throws Fault::Usage, saying what to install.
std::unique_ptr<FileWriter> make_file_writer();

}  // namespace gmsync::parquet
