// Waits for a submission's result, through lost connections and restarts of the site.
#ifndef CLIENT_WAITING_H
#define CLIENT_WAITING_H

#include "base/notices.h"
#include "client/request.h"

// The site's account of the submission, once it is done. The way there goes to the notices.
bool wait_until_done(json_t **out, const Login *login, const char *id, const Notices *notices,
                     Error *error);

#endif
