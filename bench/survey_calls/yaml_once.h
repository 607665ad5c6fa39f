/* libyaml's parser as one file. Its private header has no guard, which #import makes up for. */
#import <yaml_private.h>

#include <api.c>
#include <parser.c>
#include <reader.c>
#include <scanner.c>
