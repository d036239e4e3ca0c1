/* attach.c: the socket /tmp/.java_pid<pid>. A request is five strings that end in NUL: the protocol's version, the
 * operation and three arguments. The reply is a line with a status, then text up to the end of the stream. */
#include "diag/attach.h"
#include "base/flags.h"
#include "base/os_thread.h"
#include "diag/attach_operations.h"
#include "diag/exit_files.h"
#include "runtime/exception.h"
#include "threads/safepoint.h"
#include <errno.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

enum { REQUEST_STRINGS = 2 + ATTACH_ARGUMENT_COUNT, MAX_REQUEST_BYTES = 32 << 10, CLIENT_PATIENCE_SECONDS = 10 };
enum { REPLY_OK = 0, REPLY_FAILED = -1, REPLY_BAD_VERSION = 101 };

static char socket_path[32];
static int listening_socket = -1; /* only start-up, and then the signal dispatcher, use this */

static void send_all(int client, const char *bytes, size_t length)
{
    while (length) {
        ssize_t sent = send(client, bytes, length, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return;
        bytes += MAX(sent, 0);
        length -= (size_t)MAX(sent, 0);
    }
}

static void reply(int client, int status, const char *text)
{
    char line[16];
    send_all(client, line, (size_t)snprintf(line, sizeof line, "%d\n", status));
    send_all(client, text, strlen(text));
}

/* False if the client leaves, falls silent or says too much first. */
static bool read_request(int client, char *buffer, const char **strings)
{
    size_t length = 0, start = 0;
    for (int count = 0; count < REQUEST_STRINGS;) {
        const char *end = memchr(buffer + start, '\0', length - start);
        if (end) {
            strings[count++] = buffer + start;
            start = (size_t)(end + 1 - buffer);
            continue;
        }
        ssize_t received =
            length < MAX_REQUEST_BYTES ? recv(client, buffer + length, MAX_REQUEST_BYTES - length, 0) : 0;
        if (received == 0 || (received < 0 && errno != EINTR))
            return false;
        length += (size_t)MAX(received, 0);
    }
    return true;
}

static bool is_own_user(int client)
{
    struct ucred peer;
    return getsockopt(client, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 && peer.uid == geteuid();
}

/* `t` is SAFE before and after. */
MAY_GC static bool perform(Thread *t, const char *const *strings, Text *output)
{
    thread_leave_safe(t);
    if (!t->is_counted)
        thread_create_object(t, thread_system_group(), "Attach Listener", true);
    exception_take(t); /* dumps need no java.lang.Thread, and are most wanted when the heap is full */
    bool is_done = attach_operation_run(t, strings[1], strings + 2, output);
    thread_enter_safe(t);
    return is_done;
}

MAY_GC static void serve(Thread *t, int client)
{
    setsockopt(client, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){CLIENT_PATIENCE_SECONDS, 0}, sizeof(struct timeval));
    AUTO_FREE char *buffer = mem_alloc(MAX_REQUEST_BYTES);
    const char *strings[REQUEST_STRINGS];
    TEXT(output);
    if (!read_request(client, buffer, strings)) {
        reply(client, REPLY_FAILED, "The request is incomplete, or longer than 32 KB");
    } else if (!is_own_user(client)) {
        text_printf(&output, "Only the user that runs the VM, with uid %u, may attach to it", geteuid());
        reply(client, REPLY_FAILED, output.chars);
    } else if (strcmp(strings[0], "1") != 0) {
        reply(client, REPLY_BAD_VERSION, "");
    } else {
        bool is_done = perform(t, strings, &output);
        reply(client, is_done ? REPLY_OK : REPLY_FAILED, text_chars(&output));
    }
}

/* Ends when its socket is shut down. */
static void *run_listener(void *descriptor)
{
    int listener = (int)(intptr_t)descriptor;
    pthread_setname_np(pthread_self(), "Attach Listener");
    Thread *t = thread_attach();
    if (!t) {
        unlink(socket_path); /* so that the next client asks again */
        return nullptr;
    }
    thread_enter_safe(t);
    for (;;) {
        int client = accept4(listener, nullptr, nullptr, SOCK_CLOEXEC);
        if (client >= 0) {
            serve(t, client);
            close(client);
        } else if (errno == EINVAL || errno == EBADF || errno == ENOTSOCK) {
            break;
        } else if (errno != EINTR) {
            sleep(1); /* descriptors or memory may come free */
        }
    }
    close(listener);
    thread_leave_safe(t);
    thread_detach(t);
    return nullptr;
}

/* The socket gets its name only once it is private and listening. -1 leaves the reason in errno. */
static int open_socket(void)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s.tmp", socket_path);
    unlink(address.sun_path);
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener < 0)
        return -1;
    if (fchmod(listener, 0600) == 0 && bind(listener, (struct sockaddr *)&address, sizeof address) == 0 &&
        listen(listener, SOMAXCONN) == 0 && lchown(address.sun_path, geteuid(), getegid()) == 0 &&
        rename(address.sun_path, socket_path) == 0)
        return listener;
    int error = errno;
    unlink(address.sun_path);
    close(listener);
    errno = error;
    return -1;
}

/* A client asks again if something has cleaned /tmp. */
static void listen_unless_listening(void)
{
    if (listening_socket >= 0) {
        if (access(socket_path, F_OK) == 0)
            return;
        shutdown(listening_socket, SHUT_RDWR);
    }
    exit_files_add(EXIT_FILE_ATTACH_SOCKET, socket_path);
    listening_socket = open_socket();
    OsThread listener = {.run = run_listener, .argument = (void *)(intptr_t)listening_socket};
    int error = listening_socket < 0 ? errno : os_thread_start(listener);
    if (!error)
        return;
    fprintf(stderr, "Tenure warning: Cannot listen on %s: %s\n", socket_path, strerror(error));
    if (listening_socket >= 0)
        unlink(socket_path);
}

void attach_initialize(void)
{
    snprintf(socket_path, sizeof socket_path, "/tmp/.java_pid%d", getpid());
    unlink(socket_path);
    if (!flags.DisableAttachMechanism && (flags.StartAttachListener || flags.ReduceSignalUsage))
        listen_unless_listening();
}

/* Root may ask too, and is then told whom to run as. */
static bool has_request_file(const char *folder)
{
    char path[32];
    snprintf(path, sizeof path, "%s/.attach_pid%d", folder, getpid());
    struct stat status;
    return lstat(path, &status) == 0 && (status.st_uid == geteuid() || status.st_uid == 0);
}

bool attach_answer_signal(void)
{
    if (flags.DisableAttachMechanism || !(has_request_file(".") || has_request_file("/tmp")))
        return false;
    listen_unless_listening();
    return true;
}
