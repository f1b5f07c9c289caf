// The worker for the C ABI and for prometheus-cpp.
#include "harness.hpp"

int main(int argc, char **argv) {
    Workloads workloads = {
        {{"counter", "atomic"}, atomic_floor},
        {{"counter", "schedmetrics"}, our_counter},
        {{"counter", "prometheus-cpp"}, peer_counter},
        {{"timer", "schedmetrics"}, our_timer},
        {{"timer", "prometheus-cpp"}, peer_timer},
        {{"tasks", "schedmetrics"}, our_tasks},
        {{"tasks", "prometheus-cpp"}, peer_tasks},
        {{"text", "schedmetrics"}, our_text},
        {{"text", "prometheus-cpp"}, peer_text},
        {{"protobuf", "schedmetrics"}, our_protobuf},
        {{"gzip", "schedmetrics"}, our_gzip},
        {{"http", "schedmetrics"}, our_http},
        {{"wait", "schedmetrics"}, our_wait},
        {{"wait", "two-registries"}, wait_floor},
        {{"tasks-judged", "schedmetrics"}, our_judged_tasks},
        {{"tasks-judged-sizes", "schedmetrics"}, our_judged_tasks_of_few_sizes},
        {{"tasks-guaranteed", "schedmetrics"}, our_guaranteed_tasks},
        {{"tasks-guaranteed", "no-guarantees"}, our_unguaranteed_tasks},
        {{"tasks-threads", "schedmetrics"}, our_tasks_on_threads},
        {{"pass", "schedmetrics"}, our_pass},
        {{"ticker", "schedmetrics"}, our_ticker},
        {{"tasks-dimensions", "schedmetrics"}, our_tasks_with_dimensions},
        {{"tasks-spread", "schedmetrics"}, our_spread_tasks},
        {{"tasks-siblings", "schedmetrics"}, our_sibling_tasks},
    };
    workloads.merge(stall_workloads());
    const auto found = argc == 4 ? workloads.find({argv[1], argv[2]}) : workloads.end();
    if (found == workloads.end()) {
        std::cerr << "usage: " << argv[0] << " WORK SUBJECT NUMBER\n";
        return 2;
    }
    found->second(std::stoul(argv[3]));
}
