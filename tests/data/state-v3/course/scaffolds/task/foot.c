int main(void) { printf("%d\n", twice(21)); }
