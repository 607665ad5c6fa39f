// Quicksort with an insertion-sort finish, heapsort through a comparator, and binary search.
// expect: 0x3f9f469a
#include "workload.h"

typedef struct {
    uint16_t priority, id;
    uint32_t deadline;
} Job;

static int32_t keys[500], probe[200], where[200];
static Job jobs[101];

KERNEL void insertion_sort(int32_t *a, int n) {
    for (int i = 1; i < n; i++) {
        int32_t v = a[i];
        int j = i;
        for (; j > 0 && a[j - 1] > v; j--) a[j] = a[j - 1];
        a[j] = v;
    }
}

KERNEL void quicksort(int32_t *a, int n) {
    while (n > 10) {
        int32_t pivot = a[(n - 1) / 2];
        int i = -1, j = n;
        for (;;) {
            do i++;
            while (a[i] < pivot);
            do j--;
            while (a[j] > pivot);
            if (i >= j) break;
            int32_t t = a[i];
            a[i] = a[j];
            a[j] = t;
        }
        quicksort(a, j + 1);
        a += j + 1;
        n -= j + 1;
    }
    insertion_sort(a, n);
}

KERNEL int by_urgency(const Job *a, const Job *b) {
    if (a->priority != b->priority) return a->priority - b->priority;
    return (a->deadline > b->deadline) - (a->deadline < b->deadline);
}

static void sift(Job *h, int at, int n, int (*cmp)(const Job *, const Job *)) {
    Job v = h[at];
    for (int c; (c = 2 * at + 1) < n; at = c) {
        if (c + 1 < n && cmp(&h[c + 1], &h[c]) > 0) c++;
        if (cmp(&h[c], &v) <= 0) break;
        h[at] = h[c];
    }
    h[at] = v;
}

KERNEL void heap_sort(Job *h, int n, int (*cmp)(const Job *, const Job *)) {
    for (int i = n / 2; i-- > 0;) sift(h, i, n, cmp);
    while (--n > 0) {
        Job t = h[0];
        h[0] = h[n];
        h[n] = t;
        sift(h, 0, n, cmp);
    }
}

KERNEL int lower_bound(const int32_t *a, int n, int32_t key) {
    int lo = 0;
    while (lo < n) {
        int mid = (lo + n) / 2;
        if (a[mid] < key) lo = mid + 1;
        else n = mid;
    }
    return lo;
}

void setup(void) {
    for (int i = 0; i < 500; i++) keys[i] = (int32_t)rnd() >> 12;
    for (int i = 0; i < 200; i++) probe[i] = (int32_t)rnd() >> 12;
    for (int i = 0; i < 101; i++) {
        jobs[i].priority = rnd() & 7;
        jobs[i].id = i;
        jobs[i].deadline = rnd();
    }
}

void run(void) {
    int n = opaque(500);
    quicksort(keys, n);
    heap_sort(jobs, opaque(101), by_urgency);
    for (int i = 0; i < 200; i++) where[i] = lower_bound(keys, n, probe[i]);
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, keys, sizeof keys);
    h = hash_bytes(h, jobs, sizeof jobs);
    h = hash_bytes(h, where, sizeof where);
    return h;
}
