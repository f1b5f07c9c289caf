// A small test runner. Each test starts with the fixture below, and the handles that it opens through the helpers
// are freed after it, so that the leak check sees only the library's own faults.
#ifndef HARNESS_H
#define HARNESS_H

#include <schedmetrics.h>
#include <stdbool.h>

#define SECOND 1000000000LL
#define START (1700000000 * SECOND)

// A registry on a manual clock, with the queue `root.a` and two resource types.
extern schedm_registry_t *registry;
extern schedm_queue_t *cluster, *queue;
extern schedm_resource_t cpu, memory;
extern schedm_error_t error;

#define TEST(name)                                                                                                     \
    static void name(void);                                                                                            \
    __attribute__((constructor)) static void add_##name(void) {                                                        \
        add_test(#name, name);                                                                                         \
    }                                                                                                                  \
    static void name(void)

#define CHECK(condition) check(condition, HERE(#condition))
#define EQUAL(actual, expected) check_near((double)(actual), (double)(expected), 0, HERE(#actual))
#define NEAR(actual, expected, share) check_near((double)(actual), (double)(expected), share, HERE(#actual))
#define STATUS(call, expected) check_status(call, expected, HERE(#call))
#define OK(call) check_status(call, SCHEDM_OK, HERE(#call))
// The call gives the status and a message that holds `cause`, is counted once as `reason`, and changes nothing else.
#define REFUSED(call, status, reason, cause)                                                                           \
    (before_refusal(reason), check_refusal(call, status, reason, cause, HERE(#call)))
#define INVALID(call, reason, cause) REFUSED(call, SCHEDM_INVALID_ARGUMENT, reason, cause)
#define MALFORMED(call, cause) INVALID(call, "invalid_argument", cause)
#define NOT_UTF8(call) INVALID(call, "invalid_utf8", "UTF-8")
#define CONFLICTS(call, cause) REFUSED(call, SCHEDM_CONFLICT, "conflict", cause)
#define OVER(call, limit) REFUSED(call, SCHEDM_LIMIT, limit, limit)
// The call changes the state, says what it left out, and is counted once.
#define ADJUSTED(call, cause) (before_refusal(NULL), check_adjustment(call, cause, HERE(#call)))

#define S(text) schedm_str(text)
// Expands to an array and its length.
#define ARRAY(type, ...) (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__}) / sizeof(type)
#define AMOUNTS(...) ARRAY(schedm_amount_t, __VA_ARGS__)
#define TASK(name, task_state, ...)                                                                                    \
    (&(schedm_task_t){.size = sizeof(schedm_task_t), .id = S(name), .state = (task_state), __VA_ARGS__})
#define WITH(...) .resources = AMOUNTS(__VA_ARGS__)
// A report that must succeed.
#define REPORT(owner, name, task_state, ...) OK(schedm_report_task(owner, TASK(name, task_state, __VA_ARGS__), &error))
#define APP(name, app_state, ...)                                                                                      \
    (&(schedm_app_t){.size = sizeof(schedm_app_t), .id = S(name), .state = (app_state), __VA_ARGS__})
#define NODE(name, ...) (&(schedm_node_t){.size = sizeof(schedm_node_t), .id = S(name), __VA_ARGS__})
#define RESOURCE(type, ...)                                                                                            \
    (&(schedm_resource_options_t){.size = sizeof(schedm_resource_options_t), .name = S(type), __VA_ARGS__})
#define OPTIONS(...) (&(schedm_options_t){.size = sizeof(schedm_options_t), __VA_ARGS__})
#define FAMILY(family_kind, family_name, ...)                                                                          \
    (&(schedm_family_options_t){                                                                                       \
        .size = sizeof(schedm_family_options_t), .kind = (family_kind), .name = S(family_name), __VA_ARGS__})
#define LABELS(...) .label_names = ARRAY(schedm_str_t, __VA_ARGS__)

// Replaces the fixture with one that has these options, and a manual clock.
void restart(schedm_options_t *options);
void advance_to(int64_t seconds);

schedm_queue_t *open_queue(const char *path);
schedm_queue_t *open_partition(const char *name);
schedm_queue_t *open_queue_in(const schedm_queue_t *top, const char *path);
schedm_dimension_t declare_dimension(const char *name, uint64_t rows, uint32_t flags);
schedm_mark_t take_mark(void);
schedm_family_t *declare(const schedm_family_options_t *options);
// `label` is the value of the family's one label, or NULL if it has none.
schedm_counter_t *open_counter(const schedm_family_t *family, const schedm_queue_t *owner, const char *label);
schedm_gauge_t *open_gauge(const schedm_family_t *family, const schedm_queue_t *owner, const char *label);
schedm_histogram_t *open_histogram(const schedm_family_t *family, const schedm_queue_t *owner, const char *label);

// The text stays valid until the test ends.
const char *render(const char *target);
bool page_has(const char *text);
// The value on the native page of a series, spelled as it is there. NaN if it is absent.
double shown(const char *series);
// A family's name, and then the names and values of labels in turn. Gives the sum of its samples that have them, or
// NaN.
#define SUM(...) sum_of((const char *const[]){__VA_ARGS__, NULL})
double sum_of(const char *const *words);
double refusals(const char *reason);
// These read the queue's subtree.
double amount_of(const schedm_queue_t *owner, schedm_state_t state, schedm_resource_t resource);
schedm_state_count_t count_of(const schedm_queue_t *owner, schedm_state_t state);
schedm_queue_totals_t totals_of(const schedm_queue_t *owner);
schedm_waiting_t waiting_of(const schedm_queue_t *owner, schedm_cause_t cause);
schedm_verdicts_t verdicts_of(const schedm_queue_t *owner);

bool is_text(schedm_str_t text, const char *expected);
// Calls `work` on two threads at once, with each of the contexts.
void race(void *(*work)(void *), void *first, void *second);

// What the macros call.
#define HERE(text) ((place_t){__FILE__, __LINE__, text})
typedef struct {
    const char *file;
    int line;
    const char *text;
} place_t;
void add_test(const char *name, void (*test)(void));
_Noreturn void fail(place_t place, const char *format, ...) __attribute__((format(printf, 2, 3)));
static inline void check(bool holds, place_t place) {
    if (!holds) {
        fail(place, "is false");
    }
}
void check_near(double actual, double expected, double share, place_t place);
void check_status(schedm_status_t status, schedm_status_t expected, place_t place);
void before_refusal(const char *reason);
void check_refusal(schedm_status_t status, schedm_status_t expected, const char *reason, const char *cause,
                   place_t place);
void check_adjustment(schedm_status_t status, const char *cause, place_t place);
void clear_fixture(void);

#endif
