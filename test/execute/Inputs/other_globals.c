// The second object of globals.c.
// flags: -fcommon
int common_counter;
int other_array[] = {11, 22, 33, 44};
int overridden = 5;
static volatile int private_name = 6;

int overridden_function(void) { return 7; }

int elsewhere(int x) { return common_counter += x + private_name; }
