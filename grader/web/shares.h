// How much of the server one person may use at once. Nothing is counted by address, since a whole
// class may have the same one.
#ifndef WEB_SHARES_H
#define WEB_SHARES_H

#include "web/exchange.h"

typedef enum { OPEN_REQUEST, OPEN_UPLOAD, OPEN_STREAM, OPEN_KIND_COUNT } OpenKind;

typedef struct Shares Shares;
typedef struct Share Share;

// Both last until the process ends. All who are not signed in have one share between them.
Shares *shares_make(void);
Share *shares_find(Shares *shares, const Person *person);

// If they have too many of that kind, it refuses the exchange.
bool share_take(Share *share, OpenKind kind, Exchange *exchange);
void share_give_back(Share *share, OpenKind kind);

// False if the work must wait for its turn. The share then keeps it.
bool share_begin_turn(Share *share, void *work);
// The work whose turn it now is, or NULL.
void *share_end_turn(Share *share);

#endif
