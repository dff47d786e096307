// `#pragma heddle_pause`, at which clang waits as a snapshot. `snapshot.rs` is the other side.
//
// Standard input is a socket. Each message on it brings four files: the standard streams of a new
// fork, and a text that the fork reads in the place of the pragma. A process writes its probes to its
// socket when it pauses or ends, after their length in four bytes.
#pragma once

#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Pragma.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "probes.h"
#include "llvm/Support/Errno.h"

#include <csignal>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

namespace heddle {

class Snapshots : public PragmaHandler {
public:
  /// A process dies if it takes longer than `seconds` to pause or to end.
  static void install(Preprocessor &preprocessor, unsigned seconds) {
    // The files that hold the headers in memory are deleted at the first pause.
    for (auto &[name, _] : preprocessor.getPreprocessorOpts().RemappedFiles)
      if (OptionalFileEntryRef file = preprocessor.getFileManager().getOptionalFileRef(name))
        preprocessor.getSourceManager().getMemoryBufferForFileOrNone(*file);
    preprocessor.getFileManager().setStatCache(std::make_unique<PathProbes>(probes));
    preprocessor.addPPCallbacks(std::make_unique<ClockProbes>(probes));
    preprocessor.AddPragmaHandler(new Snapshots(seconds));
    signal(SIGALRM, SIG_DFL);
    alarm(seconds);
    // The output is complete by then, and the destructors of globals would only cost time.
    atexit([] {
      report();
      _exit(0);
    });
  }

private:
  static constexpr int IdleMilliseconds = 60'000;
  using Files = std::array<int, 4>;

  explicit Snapshots(unsigned seconds) : PragmaHandler("heddle_pause"), seconds(seconds) {}

  void HandlePragma(Preprocessor &preprocessor, PragmaIntroducer pragma, Token &) override {
    if (!preprocessor.getSourceManager().isWrittenInMainFile(pragma.Loc)) return;
    preprocessor.DiscardUntilEndOfDirective();
    alarm(0);
    // The first process is the host's child, which must not stay.
    if (parts == 0) {
      if (fork() != 0) _exit(0);
      signal(SIGCHLD, SIG_IGN);
    }
    report();
    Files files = awaitRequestInFork();
    alarm(seconds);
    for (int stream = 0; stream < 3; stream++) dup2(files[stream], stream);
    auto text = llvm::MemoryBuffer::getOpenFile(files[3], "", -1);
    if (!text) _exit(1);
    for (int file : files) close(file);
    enter(preprocessor, std::move(*text), pragma.Loc);
  }

  /// Returns only in a fork.
  static Files awaitRequestInFork() {
    while (std::optional<Files> files = receive()) {
      if (fork() == 0) return *files;
      for (int file : *files) close(file);
    }
    _exit(0);
  }

  static std::optional<Files> receive() {
    pollfd socket{STDIN_FILENO, POLLIN, 0};
    if (llvm::sys::RetryAfterSignal(-1, poll, &socket, 1, IdleMilliseconds) != 1) return {};
    char byte;
    iovec data{&byte, 1};
    alignas(cmsghdr) char room[CMSG_SPACE(sizeof(Files))];
    msghdr message{};
    message.msg_iov = &data, message.msg_iovlen = 1;
    message.msg_control = room, message.msg_controllen = sizeof room;
    if (recvmsg(socket.fd, &message, 0) != 1) return {};
    cmsghdr *rights = CMSG_FIRSTHDR(&message);
    if (!rights || rights->cmsg_len != CMSG_LEN(sizeof(Files))) return {};
    Files files;
    memcpy(files.data(), CMSG_DATA(rights), sizeof files);
    return files;
  }

  /// The text lies among the headers in memory, so that `#include "name"` finds those first.
  void enter(Preprocessor &preprocessor, std::unique_ptr<llvm::MemoryBuffer> text,
             SourceLocation where) {
    std::string name = "/heddle-in-memory/<part " + std::to_string(++parts) + ">";
    SourceManager &sources = preprocessor.getSourceManager();
    FileEntryRef file = sources.getFileManager().getVirtualFileRef(name, text->getBufferSize(), 0);
    sources.overrideFileContents(file, std::move(text));
    // An `#include` in the text expects the search to know of the file.
    preprocessor.getHeaderSearchInfo().getFileInfo(file);
    preprocessor.EnterSourceFile(sources.createFileID(file, where, SrcMgr::C_User), nullptr, where);
  }

  static void report() {
    uint32_t length = probes.size();
    probes.insert(0, reinterpret_cast<const char *>(&length), sizeof length);
    for (StringRef rest = probes; !rest.empty();) {
      ssize_t sent = send(STDIN_FILENO, rest.data(), rest.size(), MSG_NOSIGNAL);
      if (sent < 0) _exit(1);
      rest = rest.drop_front(sent);
    }
    probes.clear();
  }

  /// Those that have not been reported yet.
  static inline std::string probes;
  const unsigned seconds;
  unsigned parts = 0;
};

} // namespace heddle
