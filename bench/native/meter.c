/* meter FILE COMMAND...: runs the command, and writes its wall time, CPU time and peak resident memory to FILE as JSON.
 * A process's peak counts the memory of the one that it was forked from, and Python is larger than a small JVM. */
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double seconds(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return 2;
    double start = now();
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL); /* a time-out kills only this process's parent */
        execv(argv[2], argv + 2);
        perror(argv[2]);
        _exit(127);
    }
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) != child) {
        perror("meter");
        return 1;
    }
    double wall = now() - start;
    FILE *file = fopen(argv[1], "w");
    if (!file ||
        fprintf(file, "{\"wall\": %.6f, \"cpu\": %.6f, \"rss\": %ld}\n", wall,
                seconds(usage.ru_utime) + seconds(usage.ru_stime), usage.ru_maxrss * 1024) < 0 ||
        fclose(file) != 0) {
        perror(argv[1]);
        return 1;
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
