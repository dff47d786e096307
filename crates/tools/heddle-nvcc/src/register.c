/* The result of a device link: the linked unit, registered as clang registers that of one file. */

alignas(8) static const unsigned char unit[] = {
#embed "unit"
};

static const struct {
  unsigned magic, version;
  const void *unit, *unused;
} wrapper = {0x466243b1, 1, unit, nullptr};

/* clang lists each kernel and variable of a relocatable object in this form. */
struct entry {
  unsigned long reserved;
  unsigned short version, kind;
  unsigned flags;
  void *address;
  const char *name;
  unsigned long size, data;
  void *other;
};
enum { KIND = 7, SURFACE = 2, TEXTURE = 3, READS_NORMALIZED = 32 };
[[gnu::weak, gnu::visibility("hidden")]] extern const struct entry __start_llvm_offload_entries[],
    __stop_llvm_offload_entries[];

void *__cudaRegisterFatBinary(const void *wrapper);
int __cudaRegisterFunction(void *module, void *stub, const char *, const char *name);
void __cudaRegisterVar(void *module, void *shadow, const char *, const char *name);
void __cudaRegisterSurface(void *module, void *shadow, const char *, const char *name);
void __cudaRegisterTexture(void *module, void *shadow, const char *, const char *name, int type,
                           int readsNormalized);
void __cudaRegisterFatBinaryEnd(void *module);
void __cudaUnregisterFatBinary(void *module);
void *bsearch(const void *key, const void *array, unsigned long count, unsigned long size,
              int (*compare)(const void *, const void *));

/* A program may hold several device links, and the section lists the entries of all. */
static const char *const own[] = {
    "", /* so that the array is never empty */
#define ENTRY(name) #name,
#include "entries"
};

static int compare(const void *name, const void *element) {
  return __builtin_strcmp(name, *(const char *const *)element);
}

static void *module;

/* After the headers' constructors, and before the program's. */
[[gnu::constructor(102)]] static void add(void) {
  module = __cudaRegisterFatBinary(&wrapper);
  for (auto entry = __start_llvm_offload_entries; entry != __stop_llvm_offload_entries; entry++) {
    if (!bsearch(entry->name, own, sizeof own / sizeof *own, sizeof *own, compare))
      continue;
    if (entry->size == 0)
      __cudaRegisterFunction(module, entry->address, entry->name, entry->name);
    else if ((entry->flags & KIND) == SURFACE)
      __cudaRegisterSurface(module, entry->address, entry->name, entry->name);
    else if ((entry->flags & KIND) == TEXTURE)
      __cudaRegisterTexture(module, entry->address, entry->name, entry->name, entry->data,
                            (entry->flags & READS_NORMALIZED) != 0);
    else
      __cudaRegisterVar(module, entry->address, entry->name, entry->name);
  }
  __cudaRegisterFatBinaryEnd(module);
}

[[gnu::destructor(102)]] static void withdraw(void) { __cudaUnregisterFatBinary(module); }

#define MARKER(name) [[gnu::weak, gnu::visibility("hidden")]] void name(void) {}
#include "markers"
