#include "harness/caps.h"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

namespace wavecc::harness {
namespace {

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool kIsSanitized = true;
#else
constexpr bool kIsSanitized = false;
#endif
#ifdef NDEBUG
constexpr rlim_t kSeconds = kIsSanitized ? 200 : 10;
#else
constexpr rlim_t kSeconds = 200;
#endif
constexpr size_t kStackBytes = size_t{1} << 20;
constexpr rlim_t kMemoryBytes = rlim_t{384} << 20;

// It lies in memory that both processes share.
struct Job {
  const std::function<std::optional<Error>()>* work;
  bool ended = false;
  std::optional<Error::Kind> kind;
  Origin origin = Origin::Unknown;
  char message[512] = {};
};

void cap(int resource, rlim_t amount) {
  const rlimit limit = {amount, amount};
  if (setrlimit(resource, &limit) != 0) _exit(EXIT_FAILURE);
}

rlim_t dataBytes() {
  std::ifstream status("/proc/self/status");
  rlim_t kibibytes = 0;
  for (std::string word; status >> word;)
    if (word == "VmData:") status >> kibibytes;
  return kibibytes << 10;
}

void* run(void* data) {
  Job& job = *static_cast<Job*>(data);
  const auto note = [&](const Error& error) {
    job.kind = error.kind();
    job.origin = error.origin();
    std::string_view(error.what()).copy(job.message, sizeof job.message - 1);
  };
  try {
    if (const std::optional<Error> error = (*job.work)()) note(*error);
  } catch (const Error& error) {
    note(error);
  }
  job.ended = true;
  return nullptr;
}

[[noreturn]] void runChild(Job& job) {
  cap(RLIMIT_CORE, 0);
  cap(RLIMIT_CPU, kSeconds);
  if (!kIsSanitized) cap(RLIMIT_DATA, dataBytes() + kMemoryBytes);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  pthread_t thread;
  if (pthread_create(&thread, &attributes, run, &job) == 0) pthread_join(thread, nullptr);
  _exit(EXIT_SUCCESS);
}

}  // namespace

std::optional<Error> underCaps(const std::function<std::optional<Error>()>& work) {
  void* shared = mmap(nullptr, sizeof(Job), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) throw std::runtime_error("no memory could be shared");
  Job& theirs = *new (shared) Job{&work};
  const pid_t child = fork();
  if (child == 0) runChild(theirs);
  int status = 0;
  if (child > 0) waitpid(child, &status, 0);
  const Job job = theirs;
  munmap(shared, sizeof(Job));
  if (WIFSIGNALED(status))
    throw std::runtime_error(fmt::format("the work crashed or passed a cap: {}", strsignal(WTERMSIG(status))));
  if (!job.ended || status != 0) throw std::runtime_error("the work did not run to its end");
  return job.kind ? std::optional(Error(*job.kind, job.origin, job.message)) : std::nullopt;
}

}  // namespace wavecc::harness
