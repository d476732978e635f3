// On even ranks. `message` and `echo` hold `bytes` bytes each, and `seconds` has room for TRIPS times.
void ping(int rank, const char *message, char *echo, int bytes, double *seconds) {
    // Your code: TRIPS times, send `message` to the partner and receive `echo`; time each trip.
}

// On odd ranks. `buffer` has room for `bytes` bytes.
void pong(int rank, char *buffer, int bytes) {
    // Your code: TRIPS times, receive into `buffer`, call stamp(buffer), and send it back.
}

// On all ranks. `seconds` holds the pair's TRIPS times on an even rank, and is NULL on an odd one.
Summary summarize(int rank, int ranks, const double *seconds) {
    // Your code: the mean and the deviation over all pairs. Only rank 0's result is used.
    return (Summary){0, 0};
}
