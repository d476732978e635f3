// The outcomes of comparing outputs with expectations. They are sealed as evidence is.
#ifndef STORE_COMPARISONS_H
#define STORE_COMPARISONS_H

#include "store/store.h"

// `out->facts` is NULL if there is none, or if it is damaged.
bool store_find_comparison(Evidence *out, Store *store, const Digest *key, Error *error);
bool store_put_comparison(Store *store, const Digest *key, const Evidence *outcome, Error *error);

#endif
