/*
 * Which package a file belongs to. Such a file should be changed through its package manager, never by hand.
 */
#pragma once

/* The name of the wheel or the conda, Debian, RPM or pacman package that lists `path`, or NULL. */
char *owner_of(const char *path);
