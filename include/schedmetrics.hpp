// schedmetrics for C++17. It is header-only, and the rules at the top of schedmetrics.h hold here too.
//
// Handles are move-only and free themselves. A default or moved-from one is empty, and acts as NULL does in C.
//
// Errors. A call that reports something returns a `Status`, so a bad report never unwinds the scheduler. A call that
// gives something (a handle, an id, a reading, a page) throws `Error` if it cannot. Recording returns nothing.
//
// Callbacks may throw. A pull gauge's exception is a failed call and a log callback's is dropped. One from a callback
// of `render`, `respond` or `visit` is thrown again from that call, once the library has returned.

#ifndef SCHEDMETRICS_HPP
#define SCHEDMETRICS_HPP

#include "schedmetrics/reconcile.hpp"
#include "schedmetrics/registry.hpp"

#endif
