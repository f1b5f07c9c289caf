#include <schedmetrics.h>
#include <stdio.h>

int main(void) {
    schedm_registry_t *registry = NULL;
    schedm_queue_t *queue = NULL;
    schedm_exporter_t *exporter = NULL;
    schedm_error_t error;
    schedm_task_t task = {.size = sizeof task, .id = schedm_str("job-1/0"), .state = SCHEDM_TASK_RUNNING};

    int failed = schedm_registry_new(NULL, &registry, &error) ||
                 schedm_register_queue(registry, schedm_str("root.analytics"), &queue, &error) ||
                 schedm_report_task(queue, &task, &error) ||
                 schedm_start_exporter(registry, schedm_str("127.0.0.1:9464"), NULL, &exporter, &error);
    puts(failed ? error.message : "See http://127.0.0.1:9464/metrics, then press Enter.");
    if (!failed) {
        getchar();
    }
    schedm_exporter_free(exporter);
    schedm_queue_free(queue);
    schedm_registry_free(registry);
    return failed;
}
