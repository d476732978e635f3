// What the commands that record staff's decisions share. Private to this folder.
#ifndef CLI_DECISIONS_H
#define CLI_DECISIONS_H

#include "app/decide.h"
#include "cli/command.h"

extern const Option option_why, option_who;
extern const Option option_any_why; // for commands that go ahead without a reason too

// The task is the first operand, and students follow. It also sets who acts.
DecisionOptions decision_options(Call *call);
// Returns true, to end a command with.
bool write_decided(const Decided *decided);

#endif
