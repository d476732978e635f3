// Making the secrets that people sign in with.
#ifndef APP_SITE_ACCESS_H
#define APP_SITE_ACCESS_H

#include "app/site.h"
#include "store/tokens.h"

bool access_make_token(const char **out, Arena *arena, Store *store, TokenUse use,
                       const Person *person, Error *error);
// A whole URL under the server's.
bool access_make_link(const char **out, Arena *arena, Store *store, const char *url,
                      const Person *person, Error *error);

#endif
