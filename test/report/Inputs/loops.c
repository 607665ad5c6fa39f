// One loop of each kind that the reports tell apart. The tests name these lines.
void tick(int);

int dot(const short *a, const short *b, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++) sum += a[i] * b[i];
    return sum;
}

unsigned horner(const unsigned *terms, unsigned x) {
    unsigned value = 1;
    for (int i = 0; i < 100; i++) value = value * value * x + terms[i];
    return value;
}

const int *search(const int *at, int wanted) {
    while (*at != wanted) at++;
    return at;
}

void calls(int n) {
    for (int i = 0; i < n; i++) tick(i);
}

void nest(int *restrict sums, const int *rows, int height) {
    for (int y = 0; y < height; y++) {
        int sum = 0;
        for (int x = 0; x < 200; x++) sum += rows[200 * y + x];
        sums[y] = sum;
    }
}

void scale(int *to, const int *from, int n) {
    for (int i = 0; i < n; i++) to[i] = from[i] * from[i] * n;
}

unsigned hurried(const unsigned *terms, int n) {
    unsigned value = 1;
#pragma clang loop pipeline_initiation_interval(1)
    for (int i = 0; i < n; i++) value = value * value * value + terms[i];
    return value;
}
