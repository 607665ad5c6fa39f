/* libhfs as one file. Its headers have no guards, which #import makes up for. */
#import <libhfs.h>

#import <block.h>
#import <btree.h>
#import <data.h>
#import <file.h>
#import <low.h>
#import <medium.h>
#import <node.h>
#import <os.h>
#import <record.h>
#import <volume.h>

#include <block.c>
#include <btree.c>
#include <data.c>
#include <file.c>
#include <low.c>
#include <medium.c>
#include <node.c>
#include <record.c>
#include <volume.c>
#define compare compare_numbers
#include <hfs.c>
