int printf(const char *, ...);
int usleep(unsigned);
