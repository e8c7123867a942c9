// Runs a command once. It prints the microseconds by the wall clock and of CPU time, the peak memory in KiB, and the
// KiB of the pages that were faulted in. The kernel knows the peak only to some hundred KiB, and counts faults exactly.
//
// A script cannot measure this itself: a child's peak starts at the size of its parent.
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>

int main(int argumentCount, char** arguments) {
  if (argumentCount < 2) {
    std::fputs("usage: time-process PROGRAM [ARGUMENT]...\n", stderr);
    return 2;
  }
  prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);  // So that every fault is of one size.
  const auto start = std::chrono::steady_clock::now();
  const pid_t child = fork();
  if (child == 0) {
    dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
    execv(arguments[1], arguments + 1);
    std::perror(arguments[1]);
    _exit(127);
  }
  int status = 0;
  rusage usage{};
  if (child < 0 || wait4(child, &status, 0, &usage) != child) return 1;
  const auto elapsed = std::chrono::duration_cast<std::chrono::microseconds>(std::chrono::steady_clock::now() - start);
  const auto microseconds = [](timeval time) { return time.tv_sec * 1'000'000 + time.tv_usec; };
  std::printf("%ld %ld %ld %ld\n", long{elapsed.count()}, microseconds(usage.ru_utime) + microseconds(usage.ru_stime),
              usage.ru_maxrss, usage.ru_minflt * sysconf(_SC_PAGESIZE) / 1024);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}
