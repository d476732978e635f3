#include "base/random.h"

#include <sys/random.h>

bool random_digest(Digest *out, Error *error) {
    char random[SHA256_DIGEST_SIZE];
    if (getrandom(random, sizeof random, 0) != sizeof random)
        return fail_errno(error, "cannot make a secret");
    *out = digest_of((Bytes){random, sizeof random});
    return true;
}
