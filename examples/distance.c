/* `gcc distance.c -o distance` fails on Linux; link-error.log is what it prints. */
#include <math.h>
#include <stdio.h>

static double distance(double x, double y) { return sqrt(x * x + y * y); }

int main(void) {
    printf("%g\n", distance(3, 4));
    return 0;
}
