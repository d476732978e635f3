#include "app/release/send.h"

#include "source/packer.h"
#include "source/replacing.h"

#define TEXT_NAME "feedback.txt"

bool send_check_zip(const char *path, Error *error) {
    static const char *const endings[] = {PAGE_NAME, TEXT_NAME, NULL};
    return check_may_replace(path, &(ArchiveKind){"a zip of feedback", NULL, endings}, error);
}

static bool pack(Packer *packer, const BundleSource *source, const Address *address, Error *error) {
    SCOPED(bundle_dispose) Bundle bundle = {0};
    SCOPED(string_dispose) char *page = xformat("%s" PAGE_NAME, address->place);
    SCOPED(string_dispose) char *text = xformat("%s" TEXT_NAME, address->place);
    return bundle_make(&bundle, source, address, error) &&
           packer_add(packer, page, buf_bytes(&bundle.page), false, error) &&
           packer_add(packer, text, buf_bytes(&bundle.text), false, error);
}

bool send_to_zip(const BundleSource *source, const Addresses *addresses, const char *path,
                 Error *error) {
    SCOPED(packer_dispose) Packer packer = {0};
    if (!packer_start(&packer, path, 0600, error))
        return false;
    VEC_EACH (address, addresses)
        if (address->place && !pack(&packer, source, address, error))
            return false;
    return packer_finish(&packer, error);
}
