// Work is reused between compilations, but no result depends on that.
#include "harness.h"

#include <filesystem>
#include <fstream>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

// Work on a file that has only just changed is never reused, so this waits.
inline void write_file(const std::filesystem::path &path, const char *text) {
  std::filesystem::create_directories(path.parent_path());
  std::ofstream(path) << text;
  usleep(30'000);
}

CASE(a_change_on_the_disk_is_seen) {
  Texts options = {"-Ifirst", "-I", "second"};
  auto both = [&](int expected) {
    // The header is in the first source's prefix, and in the second's rest.
    for (std::string head : {"", "int early;\n"})
      EXPECT(value_of(head + "#include <sub/n.h>\n", "N", options) == expected);
  };
  write_file("first/other.h", "");
  write_file("second/sub/n.h", "#define N 1");
  both(1), both(1);
  write_file("second/sub/n.h", "#define N 2");
  both(2);
  write_file("first/sub/n.h", "#if __has_include(<m.h>)\n#define N 4\n#else\n#define N 3\n#endif");
  both(3);
  write_file("second/m.h", "");
  both(4);
  std::filesystem::remove_all("first");
  both(2);
}

CASE(heddles_headers_win_over_a_toolkits) {
  write_file("toolkit/cuda_fp16.h", "#error");
  write_file("toolkit/extra.h", "#define N 3");
  const char *head = "#include \"cuda_fp16.h\"\n#include <extra.h>\n";
  EXPECT(value_of(head, "sizeof(half) * N", {"-Itoolkit"}) == 6);
}

CASE(sources_that_share_a_prefix_stay_apart) {
  std::vector<std::thread> threads;
  std::string ptx[4];
  for (int i = 0; i < 4; i++)
    threads.emplace_back([&, i] {
      std::string head = "#include <math_constants.h>\nconst int n = " + std::to_string(i) + ";";
      ptx[i] = Program(storing(head, "n + 10 * __LINE__")).build({"--no-cache"}).ptx();
    });
  for (std::thread &thread : threads) thread.join();
  for (int i = 0; i < 4; i++) EXPECT(run(load(ptx[i].data())) == 30 + i);
}

CASE(a_host_may_fork_and_wait_for_all_children) {
  EXPECT(value_of("", "1", {"--no-cache"}) == 1);
  if (fork() == 0) _exit(Program(storing("", "2")).compile({"--no-cache"}));
  int status;
  EXPECT(wait(&status) > 0 && status == 0 && wait(&status) == -1);
}

CASE(a_crash_of_clang_is_only_a_failure) {
  Program program("int x;\n#pragma clang __debug crash\n");
  EXPECT(program.compile() == NVRTC_ERROR_COMPILATION && has(program.log(), "ended early"));
  EXPECT(value_of("", "3", {"--no-cache"}) == 3);
}
