// The cache's folder, and all that may go wrong with it.
#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <thread>
#include <utility>

#include "embedder.h"

namespace {

// The disk that the library sees takes this many more bytes, and is then full, or else the process is killed.
std::optional<size_t> bytesLeft;
bool killWhenFull = false;

}  // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's names are reserved.
extern "C" [[gnu::visibility("default")]] ssize_t pwrite(int file, const void* data, size_t size, off_t offset) {
  const size_t taken = std::min(size, bytesLeft.value_or(size));
  const ssize_t result = syscall(SYS_pwrite64, file, data, taken, offset);
  if (bytesLeft) *bytesLeft -= taken;
  if (taken < size && killWhenFull) raise(SIGKILL);
  if (taken || !size) return result;
  errno = ENOSPC;
  return -1;
}

namespace wavecc {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kBlock = 4096;  // What each small entry takes.
constexpr size_t kLedgerBytes = 16;

template <typename Work>
pid_t startChild(Work work) {
  const pid_t child = fork();
  if (child != 0) return child;
  work();
  std::fflush(stdout);
  _exit(testing::Test::HasFailure());
}

// Zero if all that it expected held.
int waitFor(pid_t child) {
  int status = -1;
  waitpid(child, &status, 0);
  return status;
}

class Disk : public OnDisk {
 protected:
  void compileNumber(uint32_t number) {
    useNumber(number);
    EXPECT_EQ(compile(), compileWithoutCaches()) << number;
  }
  bool has(uint32_t number) {
    useNumber(number);
    return isCached();
  }
};

TEST_F(Disk, IsOffUnlessAskedFor) {
  setenv("XDG_CACHE_HOME", scratch.path().c_str(), 1);
  options.flags = 0;
  compileNumber(0);
  EXPECT_TRUE(scratch.names().empty());
}

TEST_F(Disk, TheDefaultFolderFollowsXdg) {
  options.cache_folder = nullptr;
  setenv("HOME", scratch.pathOf("home").c_str(), 1);
  setenv("XDG_CACHE_HOME", scratch.pathOf("xdg").c_str(), 1);
  compile();
  EXPECT_TRUE(entryFiles().at(0).starts_with("xdg/wavecc/"));
  fs::remove_all(scratch.pathOf("xdg"));
  setenv("XDG_CACHE_HOME", "", 1);
  compile();
  EXPECT_TRUE(entryFiles().at(0).starts_with("home/.cache/wavecc/"));
  unsetenv("HOME");
  compileNumber(0);
  EXPECT_FALSE(has(0));

  options.cache_folder = "";
  wavecc_compiler* compiler = nullptr;
  EXPECT_EQ(wavecc_create_compiler(&options, &compiler), WAVECC_INVALID_ARGUMENT);
}

TEST_F(Disk, AnotherProcessGetsAHitAndPassesItToItsEmbedder) {
  useShaderThatWarns();
  ASSERT_EQ(waitFor(startChild([&] { compile(); })), 0);
  keepEntries();
  EXPECT_TRUE(isCached());
  EXPECT_EQ(entries.empty() ? "" : entries.begin()->second, scratch.read(entryFiles().at(0)));
}

TEST_F(Disk, ADamagedFileIsAMissAndIsReplaced) {
  compile();
  const std::string name = entryFiles().at(0);
  const std::string whole = scratch.read(name);
  std::vector<std::string> damaged = {"", whole.substr(0, 7), whole.substr(0, whole.size() - 8), whole + whole,
                                      std::string(whole.size(), '\0')};
  for (size_t place = 0; place < whole.size(); place += 13) damaged.emplace_back(whole)[place] ^= 0x40;
  for (const std::string& bytes : damaged) {
    scratch.write(name, bytes);
    EXPECT_FALSE(has(0));
    compileNumber(0);
    ASSERT_EQ(scratch.read(name), whole);
  }
  fs::remove(scratch.pathOf(name));
  ASSERT_EQ(mkfifo(scratch.pathOf(name).c_str(), 0600), 0);
  compileNumber(0);
  EXPECT_TRUE(has(0));
}

TEST_F(Disk, TheLeastRecentlyUsedGoAndOtherFilesStay) {
  options.cache_bytes = 16 * kBlock;
  for (uint32_t number = 0; number < 16; ++number) compileNumber(number);
  EXPECT_EQ(entryFiles().size(), 16U);
  for (uint32_t number = 16; number < 60; ++number) {
    ASSERT_TRUE(has(0));
    compileNumber(number);
    ASSERT_LE(bytesOnDisk(), options.cache_bytes);
  }
  for (uint32_t number = 1; number <= 44; ++number) EXPECT_FALSE(has(number)) << number;
  for (uint32_t number = 50; number < 60; ++number) EXPECT_TRUE(has(number)) << number;

  scratch.write("deep/cache/notes.txt", "mine");
  options.cache_bytes = kBlock;
  compileNumber(1);
  EXPECT_EQ(entryFiles().size(), 1U);
  EXPECT_EQ(scratch.read("deep/cache/notes.txt"), "mine");
  options.cache_bytes = kBlock - 1;
  compileNumber(2);
  EXPECT_TRUE(has(1) && !has(2));
}

TEST_F(Disk, TheBoundOutlivesADamagedLedger) {
  options.cache_bytes = 4 * kBlock;
  for (uint32_t number = 0; number <= 2 * kLedgerBytes; ++number) {
    compileNumber(number);
    EXPECT_TRUE(has(number));
    ASSERT_LE(bytesOnDisk(), options.cache_bytes);
    std::string ledger = scratch.read("deep/cache/wavecc.ledger");
    ledger.at(number % kLedgerBytes) ^= 0x40;
    scratch.write("deep/cache/wavecc.ledger", number < kLedgerBytes ? ledger : ledger.substr(0, number - kLedgerBytes));
  }
}

TEST_F(Disk, AKillInMidWriteLosesOnlyThatEntry) {
  options.cache_bytes = 4 * kBlock;
  compileNumber(0);
  const size_t allBytes = kLedgerBytes + scratch.read(entryFiles().at(0)).size();
  for (uint32_t number = 1; const size_t bytes : {size_t{0}, size_t{5}, kLedgerBytes, allBytes / 2, allBytes - 1}) {
    EXPECT_TRUE(has(0));
    const int ending = waitFor(startChild([&] {
      bytesLeft = bytes;
      killWhenFull = true;
      compileNumber(number);
    }));
    ASSERT_TRUE(WIFSIGNALED(ending) && WTERMSIG(ending) == SIGKILL) << bytes;
    EXPECT_EQ(fs::exists(folder + "/wavecc.draft"), bytes >= kLedgerBytes);
    EXPECT_LE(bytesOnDisk(), options.cache_bytes);
    EXPECT_TRUE(has(0) && !has(number));
    compileNumber(number);
    EXPECT_TRUE(has(number++));
    EXPECT_EQ(bytesOnDisk(), kBlock * entryFiles().size());
  }
}

TEST_F(Disk, AFullDiskCostsOnlyNewEntries) {
  compileNumber(0);
  for (const size_t bytes : {size_t{0}, size_t{5}, kLedgerBytes, kLedgerBytes + 100}) {
    bytesLeft = bytes;
    compileNumber(1);
    EXPECT_TRUE(has(0) && !has(1));
    EXPECT_EQ(bytesOnDisk(), kBlock);
    bytesLeft.reset();
  }
  compileNumber(1);
  EXPECT_TRUE(has(1));
}

TEST_F(Disk, ALimitOnFileSizeDoesNotKillTheEmbedder) {
  const pid_t child = startChild([&] {
    const rlimit limit{0, 0};
    ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &limit), 0);
    compileNumber(0);
  });
  EXPECT_EQ(waitFor(child), 0);
}

TEST_F(Disk, AReadOnlyFolderStillGivesHits) {
  compileNumber(0);
  for (const fs::directory_entry& each : fs::recursive_directory_iterator(scratch.path()))
    chmod(each.path().c_str(), each.is_directory() ? 0555 : 0444);
  chmod(scratch.path().c_str(), 0555);
  const pid_t child = startChild([&] {
    constexpr uid_t kNobody = 65534;
    ASSERT_TRUE(geteuid() != 0 || setuid(kNobody) == 0);  // Root may write anywhere.
    compileNumber(1);
    EXPECT_TRUE(has(0) && !has(1));
  });
  EXPECT_EQ(waitFor(child), 0);
  for (const std::string& path : {scratch.path(), scratch.pathOf("deep"), folder}) chmod(path.c_str(), 0700);
}

TEST_F(Disk, AFolderThatIsRemovedComesBackUnlessAFileIsInItsWay) {
  const runner::Compiler compiler(&options);
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(wavecc_compile(compiler.handle(), &pipeline, nullptr), WAVECC_OK);
    EXPECT_TRUE(has(0));
    fs::remove_all(scratch.pathOf("deep"));
  }
  scratch.write("deep", "a file");
  compileNumber(0);
  EXPECT_FALSE(has(0));
}

TEST_F(Disk, AWriterThatHangsDoesNotStopTheOthers) {
  compileNumber(0);
  const int ledger = open((folder + "/wavecc.ledger").c_str(), O_RDONLY);
  ASSERT_EQ(flock(ledger, LOCK_EX), 0);
  compileNumber(1);
  EXPECT_TRUE(has(0) && !has(1));
  close(ledger);
}

TEST_F(Disk, ThreadsOfSeveralProcessesShareAFolderThatIsTooSmall) {
  constexpr uint32_t kPipelines = 24;
  options.cache_bytes = 16 * kBlock;
  const auto work = [](wavecc_compiler* compiler, uint32_t seed) {
    Embedder own;
    for (uint32_t step = 0; step < 100; ++step) {
      seed = seed * 1664525 + 1013904223;
      own.useNumber((seed >> 16) % kPipelines);
      own.compileWithoutCaches();
      const std::string expected = std::exchange(own.heard, "");
      ASSERT_EQ(wavecc_compile(compiler, &own.pipeline, &own.callbacks), WAVECC_OK);
      ASSERT_EQ(own.heard, expected);
    }
  };
  std::array<pid_t, 4> children{};
  for (uint32_t index = 0; index < children.size(); ++index) {
    children[index] = startChild([&] {
      const runner::Compiler compiler(&options);
      const std::jthread other(work, compiler.handle(), 2 * index);
      work(compiler.handle(), 2 * index + 1);
    });
  }
  for (const pid_t child : children) EXPECT_EQ(waitFor(child), 0);

  EXPECT_LE(bytesOnDisk(), options.cache_bytes);
  size_t hits = 0;
  for (uint32_t number = 0; number < kPipelines; ++number) hits += has(number);
  EXPECT_EQ(hits, entryFiles().size());
  EXPECT_GT(hits, 8U);
}

}  // namespace
}  // namespace wavecc
