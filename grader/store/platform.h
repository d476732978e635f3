// What is known of the learning platform: its people, the columns of its gradebook, and what was
// last sent to each cell.
#ifndef STORE_PLATFORM_H
#define STORE_PLATFORM_H

#include "base/vec.h"
#include "model/person.h"
#include "store/store.h"

typedef struct {
    const char *user; // the platform's id; NULL if there is no such account
    Person person;
    const char *email;
    const char *sections; // each ended by a line feed
    bool was_listed;      // by Names and Roles, and not only seen in a launch
    bool is_in_class;     // now or formerly; it is read, not stored
} PlatformAccount;

typedef VEC(PlatformAccount) PlatformAccounts;

// By name.
bool platform_accounts(PlatformAccounts *out, Arena *arena, Store *store, Error *error);
bool platform_account_of_user(PlatformAccount *out, Arena *arena, Store *store, const char *user,
                              Error *error);
bool platform_account_with_id(PlatformAccount *out, Arena *arena, Store *store, const char *id,
                              Error *error);
bool platform_put_account(Store *store, const PlatformAccount *account, Error *error);

typedef struct {
    const char *path; // of its URL, by which it is known
    const char *url, *task;
} PlatformColumn;

typedef VEC(PlatformColumn) PlatformColumns;

bool platform_columns(PlatformColumns *out, Arena *arena, Store *store, Error *error);
bool platform_put_column(Store *store, const PlatformColumn *column, Error *error);
bool platform_remove_column(Store *store, const char *path, Error *error);

// The numbers are stored.
typedef enum {
    DELIVERY_NONE,
    DELIVERY_OPEN, // it was sent, and may or may not have arrived
    DELIVERY_ARRIVED,
    DELIVERY_KEPT_BACK, // the platform has another grade, which stays
} DeliveryState;

typedef struct {
    DeliveryState state;
    double score, maximum;
    int64_t time; // that the score was sent with
    int64_t failures, next_try;
    const char *trouble; // or NULL
} Delivery;

bool platform_delivery(Delivery *out, Arena *arena, Store *store, const char *column,
                       const char *user, Error *error);
bool platform_put_delivery(Store *store, const char *column, const char *user,
                           const Delivery *delivery, Error *error);
// Makes all that have not arrived due now.
bool platform_hasten(Store *store, Error *error);
bool platform_forget_all(Store *store, Error *error);

// A number that changes when another connection has written to the database.
bool platform_store_version(int64_t *out, Store *store, Error *error);

#endif
