// What `release` prints. Private to this folder.
#ifndef CLI_RELEASE_OUTPUT_H
#define CLI_RELEASE_OUTPUT_H

#include "app/release.h"

void write_released(Arena *arena, const ReleaseOptions *options, const Released *release);

#endif
