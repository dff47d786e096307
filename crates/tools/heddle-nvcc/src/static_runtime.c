/* libcudart_static.a: loads the runtime library, and jumps to its functions.

   An archive cannot make a program depend on a shared library, and a process must have only one
   runtime. LIBRARY, FOLDER and the list FUNCTIONS(X) are defined above. */

void *dlopen(const char *file, int mode), *dlsym(void *library, const char *name);
char *dlerror(void);
int dprintf(int file, const char *format, ...);
[[noreturn]] void _exit(int status);
enum { RTLD_NOW = 2 };

#if defined(__x86_64__)
#define JUMP(slot) "jmp *" slot "(%rip)"
#elif defined(__aarch64__)
#define JUMP(slot) "adrp x16, " slot "\nldr x16, [x16, :lo12:" slot "]\nbr x16"
#endif

/* Weak, since programs that load the driver by themselves define functions of the same names. */
#define FORWARD(name)                                                                              \
  [[gnu::used]] static void *slot_##name;                                                          \
  [[gnu::naked, gnu::weak, gnu::visibility("hidden")]] void name(void) {                           \
    __asm__(JUMP("slot_" #name));                                                                  \
  }
FUNCTIONS(FORWARD)

/* Ends the program before it starts, as the dynamic loader does when a library is missing. */
static void *found(void *address) {
  if (!address) {
    dprintf(2, "error while loading Heddle's CUDA runtime: %s\n", dlerror());
    _exit(127);
  }
  return address;
}

/* Before any constructor of the headers or of the program. */
[[gnu::constructor(100)]] static void load(void) {
  /* By name first, so that LD_LIBRARY_PATH can choose another copy. */
  void *library = dlopen(LIBRARY, RTLD_NOW);
  library = found(library ? library : dlopen(FOLDER "/" LIBRARY, RTLD_NOW));
#define BIND(name) slot_##name = found(dlsym(library, #name));
  FUNCTIONS(BIND)
}
