// Usage: check VIDEO FULL_SEARCH_PSNR FEEDBACK_FOLDER/ DECIBELS < vectors
// Accepts vectors within the range whose prediction is at most DECIBELS worse than the full
// search's.
#include "video.h"

#include <stdarg.h>

enum { ACCEPTED = 42, REJECTED = 43 };

static const char *feedback_folder;

static void reject(const char *format, ...) {
    char path[4096];
    snprintf(path, sizeof path, "%steammessage.txt", feedback_folder);
    FILE *message = fopen(path, "w");
    if (!message)
        exit(1);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(message, format, arguments);
    va_end(arguments);
    exit(REJECTED);
}

static Motion read_motion(int frame, int left, int top) {
    Motion motion;
    if (scanf("%9d,%9d", &motion.dx, &motion.dy) != 2 || abs(motion.dx) > range ||
        abs(motion.dy) > range)
        reject("frame %d has no vector within the range of %d for the macroblock at (%d, %d)",
               frame, range, left, top);
    return motion;
}

int main(int argc, char **argv) {
    if (argc != 5)
        return 1;
    feedback_folder = argv[3];
    FILE *input = fopen(argv[1], "rb"), *answer = fopen(argv[2], "r");
    double best, errors = 0;
    if (!input || !answer || fscanf(answer, "%lf", &best) != 1 ||
        fscanf(input, "%d %d %d %d%*c", &width, &height, &frames, &range) != 4)
        return 1;
    const size_t area = (size_t)width * height;
    uint8_t *video = malloc(area * frames);
    if (!video || fread(video, area, frames, input) != (size_t)frames)
        return 1;

    for (int frame = 1; frame < frames; frame++)
        for (int top = 0; top < height; top += MACROBLOCK)
            for (int left = 0; left < width; left += MACROBLOCK)
                errors += squared_error(video + frame * area, video + (frame - 1) * area, left, top,
                                        read_motion(frame, left, top));
    char extra;
    if (scanf(" %c", &extra) == 1)
        reject("there is more output after the last vector");
    if (psnr(errors) < best - atof(argv[4]))
        reject("the prediction's PSNR is %.2f dB, more than %s dB below the full search's %.2f dB",
               psnr(errors), argv[4], best);
    return ACCEPTED;
}
