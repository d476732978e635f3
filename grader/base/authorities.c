#include "base/authorities.h"

#include "base/fs.h"

static const char *const system_files[] = {
    "/etc/ssl/certs/ca-certificates.crt", // Debian and Ubuntu
    "/etc/pki/tls/certs/ca-bundle.crt",   // Red Hat and its kin
    "/etc/ssl/ca-bundle.pem",             // SUSE
};

const char *authorities_file(void) {
    const char *named = getenv("SSL_CERT_FILE");
    if (named && named[0])
        return named;
    for (size_t i = 0; i < COUNT_OF(system_files); i++)
        if (fs_is_file(system_files[i]))
            return system_files[i];
    return NULL;
}
