/* TIMES_n(code) writes the code n times. */
#ifndef REPEAT_H
#define REPEAT_H

#define TIMES_4(...) __VA_ARGS__ __VA_ARGS__ __VA_ARGS__ __VA_ARGS__
#define TIMES_16(...) TIMES_4(TIMES_4(__VA_ARGS__))
#define TIMES_64(...) TIMES_4(TIMES_16(__VA_ARGS__))
#define TIMES_256(...) TIMES_4(TIMES_64(__VA_ARGS__))

#endif
