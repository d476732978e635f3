#include "sandbox/channel.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

typedef union {
    struct cmsghdr header;
    char room[CMSG_SPACE(CHANNEL_MAX_FDS * sizeof(int))];
} Rights;

bool channel_send(int channel, const Message *message) {
    Rights rights = {.room = {0}};
    struct iovec body = {(void *)message, sizeof *message};
    struct msghdr packet = {.msg_iov = &body, .msg_iovlen = 1};
    size_t size = (size_t)message->fd_count * sizeof(int);
    if (size) {
        rights.header.cmsg_len = CMSG_LEN(size);
        rights.header.cmsg_level = SOL_SOCKET;
        rights.header.cmsg_type = SCM_RIGHTS;
        memcpy(rights.room + CMSG_LEN(0), message->fds, size);
        packet.msg_control = &rights;
        packet.msg_controllen = CMSG_SPACE(size);
    }
    return TEMP_FAILURE_RETRY(sendmsg(channel, &packet, MSG_NOSIGNAL)) == sizeof *message;
}

bool channel_receive(Message *out, int channel) {
    Rights rights = {.room = {0}};
    struct iovec body = {out, sizeof *out};
    struct msghdr packet = {
        .msg_iov = &body, .msg_iovlen = 1, .msg_control = &rights, .msg_controllen = sizeof rights};
    ssize_t count = TEMP_FAILURE_RETRY(recvmsg(channel, &packet, MSG_CMSG_CLOEXEC));
    out->fd_count = 0;
    out->text[sizeof out->text - 1] = '\0';
    if (count > 0 && packet.msg_controllen) {
        size_t size = rights.header.cmsg_len - CMSG_LEN(0);
        memcpy(out->fds, rights.room + CMSG_LEN(0), size);
        out->fd_count = (int)(size / sizeof(int));
    }
    if (count == sizeof *out && !(packet.msg_flags & MSG_CTRUNC))
        return true;
    message_dispose(out);
    if (count >= 0)
        errno = packet.msg_flags & MSG_CTRUNC ? EMFILE : EPIPE;
    return false;
}

void message_add_fd(Message *message, int fd) {
    if (fd >= 0 && message->fd_count < CHANNEL_MAX_FDS)
        message->fds[message->fd_count++] = fd;
}

void message_dispose(Message *message) {
    while (message->fd_count > 0)
        close(message->fds[--message->fd_count]);
}
