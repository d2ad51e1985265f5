#include "policyd/chain/file.h"
#include "policyd/chain/verify.h"
#include "tests/chain/full_disk.h"
#include "tests/core/refusal.h"
#include "tests/core/temp_folder.h"

namespace antidrift::chain {
namespace {

struct Chain : ::testing::Test {
  Chain() {
    File file(path);
    for (int i = 1; i <= 5; ++i) lines.push_back(file.append(std::vector{R"({"n":)" + std::to_string(i) + "}"}));
    head = file.head();
  }

  std::string found_in(const std::vector<std::string>& changed, const Head& anchor = {}) const {
    std::string text;
    for (const auto& line : changed) text += line;
    const auto damage = verify(std::vector{folder.write("changed", text)}, 1, anchor).damage;
    return damage ? std::string(damage->kind_name()) + " " + std::to_string(damage->sequence) : "sound";
  }

  TempFolder folder;
  std::string path = folder / "chain";
  std::vector<std::string> lines;
  Head head;
};

TEST_F(Chain, TheHashIsOfEveryByteBeforeIt) {
  EXPECT_EQ(sha256_hex("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  const std::string start = R"({"sequence":1,"n":1,"previous_hash":")" + std::string(64, '0') + "\"";
  EXPECT_EQ(lines[0], start + R"(,"hash":")" + sha256_hex(start) + "\"}\n");
}

TEST_F(Chain, AnEditToAnyByteIsNamed) {
  EXPECT_EQ(found_in(lines, head), "sound");
  for (size_t at = 0; at < lines[2].size(); ++at) {
    auto changed = lines;
    changed[2][at] ^= 1;
    ASSERT_EQ(found_in(changed), "edited 3") << at;
  }
}

TEST_F(Chain, AnEditWithAFreshHashIsNamedByTheNextRecord) {
  Head before = Record::read(lines[1].substr(0, lines[1].size() - 1))->head();
  lines[2] = link(before, R"({"n":99})");
  EXPECT_EQ(found_in(lines), "edited 3");
}

TEST_F(Chain, MissingAndReorderedRecordsAreNamed) {
  EXPECT_EQ(found_in({lines[0], lines[1], lines[3], lines[4]}), "missing 3");
  EXPECT_EQ(found_in({lines[1], lines[2]}), "missing 1");
  EXPECT_EQ(found_in({lines[0], lines[2], lines[1], lines[3]}), "reordered 2");
  EXPECT_EQ(found_in({lines[0], lines[1], lines[1], lines[2]}), "reordered 2");
  EXPECT_EQ(found_in({lines[0], lines[1]}, head), "missing 3");
}

TEST_F(Chain, ACrashAtAnyByteOfAWriteLosesOnlyThatRecord) {
  for (size_t kept = 0; kept <= lines[1].size(); ++kept) {
    folder.write("chain", lines[0] + lines[1].substr(0, kept));
    const bool whole = kept + 1 >= lines[1].size();
    File file(path);
    ASSERT_EQ(file.torn(), whole ? "" : lines[1].substr(0, kept));
    file.append(std::vector<std::string>{R"({"after":true})"});
    const auto result = verify(std::vector{path});
    ASSERT_FALSE(result.damage) << kept;
    ASSERT_EQ(result.records, whole ? 3 : 2);
  }
}

TEST_F(Chain, AFailedWriteLeavesNothingBehind) {
  File file(path);
  {
    const FullDisk full(file.size() + 200);
    EXPECT_REFUSED(file.append(std::vector<std::string>(3, R"({"n":0})")), "cannot write " + path);
  }
  EXPECT_EQ(file.head(), head);
  file.append(std::vector<std::string>{R"({"n":6})"});
  EXPECT_EQ(verify(std::vector{path}, 1, file.head()).records, 6);
}

}  // namespace
}  // namespace antidrift::chain
