// The shape that pages are made of: tenants of 100 queues, each queue with 5 states of 4 resource types.
// The Rust and Go workers build the same one.
#ifndef BENCH_TREE_HPP
#define BENCH_TREE_HPP

#include "harness.hpp"

#include <array>
#include <vector>

constexpr std::array<const char *, 5> tree_states = {"allocated", "pending", "preempting", "guaranteed", "max"};
constexpr std::array<const char *, 4> tree_types = {"memory", "vcore", "gpu", "pods"};
constexpr size_t series_per_queue = tree_states.size() * tree_types.size();

inline std::string tree_path(size_t queue) {
    return "root.tenant" + std::to_string(queue / 100) + ".queue" + std::to_string(queue % 100);
}

inline uint64_t tree_amount(size_t series, size_t round) {
    return 1 + (series * 7'919 + round * 104'729) % 999'983;
}

inline uint64_t tree_sum(size_t queues, size_t round) {
    uint64_t sum = 0;
    for (size_t series = 0; series < queues * series_per_queue; ++series) {
        sum += tree_amount(series, round);
    }
    return sum;
}

class OurTree {
public:
    explicit OurTree(size_t queues) : queues_(queues) {
        for (size_t queue = 0; queue < queues; ++queue) {
            const auto path = tree_path(queue);
            queues_[queue] = make<schedm_queue_t *>(schedm_register_queue, registry, schedm_str(path.c_str()));
        }
        for (size_t type = 0; type < tree_types.size(); ++type) {
            amounts_[type].resource =
                make<schedm_resource_t>(schedm_register_resource, registry, schedm_str(tree_types[type]));
        }
        for (size_t state = 0; state < tree_states.size(); ++state) {
            call(schedm_find_state, registry, SCHEDM_STATE_OF_RESOURCES, schedm_str(tree_states[state]),
                 &states_[state], nullptr);
        }
        change();
    }

    // Gives every series a new value.
    void change() {
        ++round_;
        for (size_t set = 0; set < sets(); ++set) {
            write(set);
        }
    }

    // One model call.
    void write(size_t set) {
        for (size_t type = 0; type < amounts_.size(); ++type) {
            amounts_[type].amount = static_cast<double>(tree_amount(set * amounts_.size() + type, round_));
        }
        call(schedm_set_resources, queues_[set / states_.size()], states_[set % states_.size()], amounts_.data(),
             amounts_.size());
    }

    size_t sets() const { return queues_.size() * states_.size(); }
    uint64_t sum() const { return tree_sum(queues_.size(), round_); }

    schedm_registry_t *const registry = new_registry();

private:
    std::vector<schedm_queue_t *> queues_;
    std::array<schedm_state_t, tree_states.size()> states_{};
    std::array<schedm_amount_t, tree_types.size()> amounts_{};
    size_t round_ = 0;
};

#endif
