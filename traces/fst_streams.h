/* Configures fstapi.c, which never asks whether a write has failed, and crashes on the scratch
   files that it maps if the disk is full. fst_writer.cpp has the functions. */
#pragma once

#include <fst_config.h>
#include <stdio.h>
#include <unistd.h>

FILE* isovp_fst_scratch(void);
FILE* isovp_fst_open(const char* path, const char* mode);
int isovp_fst_close(FILE* stream);

#define tmpfile isovp_fst_scratch
#define fopen isovp_fst_open
#define fclose isovp_fst_close
/* The only file on disk is the caller's. */
#define unlink(path) 0
