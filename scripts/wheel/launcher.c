/* Stands for a link to heddle-nvcc from two folders below it, since a wheel holds no links. */

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int main([[maybe_unused]] int count, char **words) {
  static const char way[] = "/../../heddle-nvcc";
  char path[PATH_MAX + sizeof way] = "/proc/self/exe", self[PATH_MAX] = "";
  if (readlink(path, self, sizeof self - 1) > 0) {
    *strrchr(self, '/') = '\0';
    snprintf(path, sizeof path, "%s%s", self, way);
    execv(path, words);
  }
  perror(path);
  return 127;
}
