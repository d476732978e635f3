// The emulator's checks slow a program down, and that must not decide its verdict. So a run that is
// too long under them is done again from a build without them, and that one is judged.
#ifndef JUDGE_UNCHECKED_H
#define JUDGE_UNCHECKED_H

#include "judge/judge.h"

// Whether the run was cut short, and had found nothing that another run could hide.
bool judge_wants_unchecked(const Evidence *checked);
// Adds the first run's warnings and doubts to the events of the second.
void judge_keep_remarks(Evidence *unchecked, const Evidence *checked);
// Says what was not checked. It is none of the program's warnings, so it breaks no rule.
void judge_note_unchecked(Ruling *ruling, Arena *arena);

#endif
