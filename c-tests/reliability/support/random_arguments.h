// Arguments that are mostly right, often extreme and sometimes wrong.
#ifndef RELIABILITY_RANDOM_ARGUMENTS_H
#define RELIABILITY_RANDOM_ARGUMENTS_H

#include "calls.h"

#define PICK(array) ((array)[random_below(COUNT(array))])

bool rarely(void);
// From 0 to one less than `bound`, or rarely anything.
uint32_t any_below(uint32_t bound);
uint64_t any_count(void);
double any_amount(void);
schedm_str_t any_text(void);
schedm_str_t any_name(void);
schedm_str_t any_path(void);
// `first` is the first state of its kind.
schedm_state_t any_state(schedm_state_t first);
// `amounts` must have two members.
schedm_task_t any_task(const schedm_amount_t *amounts);
schedm_options_t any_options(void);
// Its arrays last until the next call.
schedm_family_options_t any_family(void);

#endif
