// The options of the commands that watch repositories.
#ifndef CLI_PACE_H
#define CLI_PACE_H

#include "app/watch.h"
#include "cli/arguments.h"

extern const Option option_interval, option_sweep_limit;

bool read_pace(WatchPace *out, Call *call, Error *error);

#endif
