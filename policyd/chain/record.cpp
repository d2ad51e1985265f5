#include "policyd/chain/record.h"

#include <openssl/evp.h>

#include <array>
#include <charconv>
#include <memory>
#include <stdexcept>

namespace antidrift::chain {
namespace {

constexpr std::string_view opening = R"({"sequence":)";
constexpr std::string_view previous_key = R"(,"previous_hash":")";
constexpr std::string_view hash_key = R"(,"hash":")";
constexpr std::string_view closing = R"("})";
constexpr size_t unhashed_size = hash_key.size() + hash_size + closing.size();
constexpr size_t trailer_size = previous_key.size() + hash_size + 1 + unhashed_size;

}  // namespace

std::string sha256_hex(std::string_view bytes) {
  // Looking the algorithm up costs more than hashing a record.
  static const std::unique_ptr<EVP_MD, decltype(&EVP_MD_free)> sha256(EVP_MD_fetch(nullptr, "SHA256", nullptr),
                                                                      EVP_MD_free);
  std::array<unsigned char, hash_size / 2> digest{};
  if (EVP_Digest(bytes.data(), bytes.size(), digest.data(), nullptr, sha256.get(), nullptr) != 1) {
    throw std::runtime_error("OpenSSL cannot compute SHA-256");
  }
  std::string hex(hash_size, '0');
  for (size_t i = 0; i < hash_size; ++i) hex[i] = "0123456789abcdef"[(digest[i / 2] >> (i % 2 == 0 ? 4 : 0)) & 15];
  return hex;
}

std::optional<Record> Record::read(std::string_view line) {
  if (line.size() < opening.size() + trailer_size || !line.starts_with(opening) || !line.ends_with(closing))
    return {};
  const auto trailer = line.substr(line.size() - trailer_size);
  const auto unhashed = line.substr(line.size() - unhashed_size);
  if (!trailer.starts_with(previous_key) || !unhashed.starts_with(hash_key)) return {};
  Record record{line, 0, trailer.substr(previous_key.size(), hash_size),
                unhashed.substr(hash_key.size(), hash_size)};
  if (std::from_chars(line.data() + opening.size(), trailer.data(), record.sequence).ec != std::errc()) return {};
  return record;
}

bool Record::is_intact() const {
  return sha256_hex(line.substr(0, line.size() - unhashed_size)) == hash;
}

std::string link(Head& head, std::string_view object) {
  if (object.size() < 3 || !object.starts_with('{') || !object.ends_with('}') ||
      object.find('\n') != std::string_view::npos) {
    throw std::invalid_argument("a chain's record is a non-empty JSON object on one line");
  }
  std::string line(opening);
  line.append(std::to_string(++head.sequence)).append(",").append(object.substr(1, object.size() - 2));
  line.append(previous_key).append(head.hash).append("\"");
  head.hash = sha256_hex(line);
  return line.append(hash_key).append(head.hash).append(closing).append("\n");
}

}  // namespace antidrift::chain
