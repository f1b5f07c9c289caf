// The events `task`, `app`, `node` and `sweep`.
#ifndef REPLAY_LEDGER_H
#define REPLAY_LEDGER_H

#include "replay.h"

#define SWEEP_FORM " QUEUE task|app [STATE], or TIME sweep TOP node"

void report_task(replay_t *replay);
void report_app(replay_t *replay);
void report_node(replay_t *replay);
void sweep(replay_t *replay);

#endif
