// Runs a command once, and prints its microseconds by the wall clock and of CPU time, and its peak memory in KiB.
//
// A script cannot measure this itself: a child's peak starts at the size of its parent.
#include <fcntl.h>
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
  std::printf("%ld %ld %ld\n", long{elapsed.count()}, microseconds(usage.ru_utime) + microseconds(usage.ru_stime),
              usage.ru_maxrss);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}
