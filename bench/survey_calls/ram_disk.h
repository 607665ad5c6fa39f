/* The device under libhfs: 800 KiB of memory. */
static unsigned char disk[1600][512];
static unsigned long disk_at;

int os_open(void **device, const char *path, int mode) { return 0; }
int os_close(void **device) { return 0; }
int os_same(void **device, const char *path) { return 0; }
unsigned long os_seek(void **device, unsigned long block) { return disk_at = block > 1600 ? 1600 : block; }
unsigned long os_read(void **device, void *to, unsigned long blocks) {
    return memcpy(to, disk[disk_at], 512 * blocks), blocks;
}
unsigned long os_write(void **device, const void *from, unsigned long blocks) {
    return memcpy(disk[disk_at], from, 512 * blocks), blocks;
}

int *error_place(void) {
    static int error;
    return &error;
}
time_t time(time_t *now) { return 1000000000; }
void qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    void **item = items; /* libhfs sorts only pointers */
    for (size_t next = 1; next < count; next++)
        for (size_t at = next; at && compare(item + at - 1, item + at) > 0; at--) {
            void *held = item[at];
            item[at] = item[at - 1], item[at - 1] = held;
        }
}
