// The certificate authorities that outgoing TLS connections trust.
#ifndef BASE_AUTHORITIES_H
#define BASE_AUTHORITIES_H

// The file that SSL_CERT_FILE names, or else the system's, or NULL. The libraries in the tarball
// were built elsewhere, and do not know where this system keeps it.
const char *authorities_file(void);

#endif
