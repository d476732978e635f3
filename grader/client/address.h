// The address of a site to which a token may be sent.
#ifndef CLIENT_ADDRESS_H
#define CLIENT_ADDRESS_H

#include "base/error.h"

// In one spelling, without a slash at the end. It refuses plain HTTP to another machine.
bool address_read(const char **out, Arena *arena, const char *text, Error *error);

#endif
