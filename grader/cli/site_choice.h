// What `login` and `submit` share. Private to this folder.
#ifndef CLI_SITE_CHOICE_H
#define CLI_SITE_CHOICE_H

#include "app/client.h"
#include "cli/command.h"

extern const Option option_server;

// From --server and PARGRADE_TOKEN.
SiteChoice read_site_choice(Call *call);

#endif
