// The private exports through which the Go binding reaches the cells. No header promises them.
#ifndef CELLS_H
#define CELLS_H

#include <schedmetrics.h>
#include <stdatomic.h>

typedef struct {
    _Atomic uint64_t *words;
    size_t stride, mask;
    const uint16_t *first_slots;
    size_t first_slot_count;
    const uint64_t *slot_bounds;
    size_t slot_count;
} cells_t;

cells_t schedm_private_counter_cells(const schedm_counter_t *counter);
cells_t schedm_private_gauge_cells(const schedm_gauge_t *gauge);
cells_t schedm_private_histogram_cells(const schedm_histogram_t *histogram);
const _Atomic uint32_t *schedm_private_removed(const void *handle);
void schedm_private_remove(const void *handle);

#endif
