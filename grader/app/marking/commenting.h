// What marking shares between the command line and the site.
#ifndef APP_MARKING_COMMENTING_H
#define APP_MARKING_COMMENTING_H

#include "app/class/deciding.h"
#include "app/site_marking.h"
#include "splice/own_text.h"

// What tells one version of a hand-in from another; "" if there is none.
const char *version_of(const Receipt *receipt);
// `seen` may be NULL.
bool check_version(const Receipt *receipt, const char *seen, Error *error);
// Empty if nothing was handed in, or it has no answer.
bool read_own_text(Excerpts *out, Arena *arena, const GradedTask *graded, const Member *member,
                   const Receipt *receipt, Error *error);
// "12" or "#12"; 0 if it is no number.
int64_t number_in(const char *text);

bool read_deductions(Deductions *out, Arena *arena, const GradedTask *graded, Error *error);
bool read_used_deductions(UsedDeductions *out, Arena *arena, const GradedTask *graded,
                          Error *error);
bool find_deduction(const UsedDeduction **out, const UsedDeductions *all, const char *number,
                    Error *error);
// `former` is NULL for a new one.
bool queue_deduction(Deciding *deciding, const Deduction *former, const Wording *wording,
                     Error *error);

// The decision that the options stand for, without its student and place. It queues a new deduction
// if they ask for one.
bool begin_comment(Decision *out, Deciding *deciding, const CommentOptions *comment, Error *error);
// Unless the student's work has the same already.
bool queue_comment(Deciding *deciding, Decision comment, const Member *member,
                   const Receipt *receipt, Error *error);
bool comment_on(Decided *out, Deciding *deciding, const Member *member,
                const CommentOptions *comment, Error *error);

// As app_site_mark. It is in mark.c.
bool mark_from_form(Decided *out, const Deciding *deciding, const Member *member,
                    const char *version, const GivenMarks *marks, Error *error);

#endif
