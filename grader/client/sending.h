// Sends a submission so that it arrives once, however often it has to be tried.
#ifndef CLIENT_SENDING_H
#define CLIENT_SENDING_H

#include "base/notices.h"
#include "client/request.h"
#include "model/submission.h"

// Of `submission`, its task, `is_trial` and `own_run` are sent, and its id and time are set.
bool send_submission(Submission *submission, Arena *arena, const Login *login, SentFile file,
                     const Notices *notices, Error *error);

#endif
