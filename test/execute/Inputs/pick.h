// Chooses a text, such as a line of assembly, by the target.
#if defined(__arm__)
#define PICK(thumb, hexagon, native) thumb
#elif defined(__hexagon__)
#define PICK(thumb, hexagon, native) hexagon
#else
#define PICK(thumb, hexagon, native) native
#endif
