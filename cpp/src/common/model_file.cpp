#include "lwsw/common/model_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>
#include <random>
#include <system_error>

namespace lwsw {
namespace {

constexpr std::string_view kMagic = "LWSWMODL";

struct Header {
  std::array<char, 8> magic{};
  std::uint32_t version = 0;
  std::uint32_t checksum = 0;
  std::uint64_t payload_size = 0;
};

constexpr std::size_t kCrcStep = 32;
using CrcTables = std::array<std::array<std::uint32_t, 256>, kCrcStep>;

constexpr CrcTables make_crc_tables() {
  CrcTables tables{};
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    std::uint32_t crc = byte;
    for (auto& table : tables) {
      for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1U) ^ ((crc & 1U) != 0 ? 0xEDB88320U : 0);
      table[byte] = crc;
    }
  }
  return tables;
}

/// The CRC-32 of zlib, many bytes a step. Written here to keep the library free of link-time
/// dependencies, since controllers link it.
std::uint32_t crc32(std::string_view bytes) {
  static constexpr CrcTables kTables = make_crc_tables();
  std::uint32_t crc = ~0U;
  for (; bytes.size() >= kCrcStep; bytes.remove_prefix(kCrcStep)) {
    std::array<std::uint32_t, kCrcStep / 4> words{};
    std::memcpy(words.data(), bytes.data(), kCrcStep);
    words[0] ^= crc;
    crc = 0;
    // Backwards, so that only the last four look-ups wait for the step before.
#pragma GCC unroll 32
    for (std::size_t table = 0; table < kCrcStep; ++table) {
      const std::size_t byte = kCrcStep - 1 - table;
      crc ^= kTables[table][(words[byte / 4] >> (8 * (byte % 4))) & 0xFFU];
    }
  }
  for (const char byte : bytes) {
    crc = (crc >> 8U) ^ kTables[0][(crc ^ static_cast<unsigned char>(byte)) & 0xFFU];
  }
  return ~crc;
}

Header checked_header(std::string_view start, std::size_t file_size) {
  if (start.empty()) throw ModelFileError("the file is empty");
  if (start.substr(0, kMagic.size()) != kMagic.substr(0, start.size())) {
    throw ModelFileError("not an lwsw model file");
  }
  Header header;
  if (start.size() < sizeof header) throw ModelFileError("the model file is truncated");
  std::memcpy(&header, start.data(), sizeof header);
  if (header.version > kFormatVersion) {
    throw ModelFileError("the model file has format version " + std::to_string(header.version) +
                         ", newer than this release's " + std::to_string(kFormatVersion) +
                         "; upgrade lwsw_ros");
  }
  if (file_size > kLargestModelFile) throw ModelFileError("the model file is larger than 1 GiB");
  const std::size_t payload_size = file_size - sizeof header;
  if (header.payload_size > payload_size) throw ModelFileError("the model file is truncated");
  if (header.payload_size < payload_size || header.version == 0) {
    throw ModelFileError("the model file is corrupt: its header does not describe it");
  }
  return header;
}

[[noreturn]] void fail(const std::string& path) {
  throw std::system_error(errno, std::generic_category(), path);
}

struct FileCloser {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

}  // namespace

std::string encode_model(std::string kind, const std::function<void(Archive&)>& save) {
  Header header;
  Archive archive;
  std::string& bytes = archive.saved();
  bytes.resize(sizeof header);
  archive(kind);
  save(archive);
  if (bytes.size() > kLargestModelFile) throw ModelFileError("the model is larger than 1 GiB");
  kMagic.copy(header.magic.data(), kMagic.size());
  header.version = kFormatVersion;
  header.checksum = crc32(std::string_view(bytes).substr(sizeof header));
  header.payload_size = bytes.size() - sizeof header;
  std::memcpy(bytes.data(), &header, sizeof header);
  return std::move(bytes);
}

void decode_model(std::string_view bytes,
                  const std::function<void(const std::string&, Archive&)>& load) {
  const Header header = checked_header(bytes, bytes.size());
  bytes.remove_prefix(sizeof header);
  Archive archive(bytes);
  archive.require(crc32(bytes) == header.checksum, "its checksum does not match");
  std::string kind;
  archive(kind);
  load(kind, archive);
  archive.require(archive.unread() == 0, "bytes follow its end");
}

std::string read_model_file(const std::string& path) {
  std::error_code error;
  const std::size_t size = std::filesystem::file_size(path, error);
  if (error) throw std::system_error(error, path);
  const File file(std::fopen(path.c_str(), "rbe"));
  if (!file) fail(path);
  std::string bytes(sizeof(Header), '\0');
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
  const std::size_t rest = checked_header(bytes, size).payload_size;
  bytes.resize(size);
  bytes.resize(sizeof(Header) + std::fread(bytes.data() + sizeof(Header), 1, rest, file.get()));
  return bytes;
}

void write_atomically(const std::string& path, std::string_view bytes) {
  namespace fs = std::filesystem;
  // A link keeps pointing at the model.
  const fs::path target = fs::weakly_canonical(fs::absolute(path));
  if (fs::exists(target) && !fs::is_regular_file(target)) {
    errno = fs::is_directory(target) ? EISDIR : EINVAL;
    fail(path + " is not a regular file");
  }
  const fs::path folder = target.parent_path();
  const fs::path draft = folder / (".lwsw-" + std::to_string(std::random_device()()) + ".tmp");
  const File file(std::fopen(draft.c_str(), "wbxe"));
  if (!file) fail(path);
  if (std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() ||
      std::fflush(file.get()) != 0 || fsync(fileno(file.get())) != 0 ||
      std::rename(draft.c_str(), target.c_str()) != 0) {
    const int cause = errno;
    unlink(draft.c_str());
    errno = cause;
    fail(path);
  }
  // The new name survives a power cut only once its folder is on disk.
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor >= 0) {
    fsync(descriptor);
    close(descriptor);
  }
}

}  // namespace lwsw
