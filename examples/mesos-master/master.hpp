// A small master in the style of Mesos. Its state belongs to one actor thread.

#pragma once

#include "actor.hpp"

#include <schedmetrics.hpp>

#include <map>
#include <set>
#include <string>
#include <vector>

struct Resources {
    double cpus = 0, gpus = 0, mem = 0, disk = 0;
};

// Agents and frameworks are known by number, and so are tasks.
class Master {
public:
    explicit Master(const schedm::Registry &registry);
    ~Master();

    Actor &actor() { return *actor_; }

    // Everything below is for the actor's thread.

    // Counts a message and says whether to handle it. A master that stands by drops it.
    bool receive(std::string_view type);

    void elect(const std::set<int> &recovered_agents);
    void end_recovery();

    void register_agent(int agent, const Resources &total);
    void reregister_agent(int agent, const Resources &total);
    void unregister_agent(int agent);
    void update_agent(int agent, const Resources &revocable);
    void disconnect_agent(int agent);
    void drain_agent(int agent);
    void schedule_unreachable();
    void cancel_unreachable();
    void mark_unreachable(int agent);

    void register_framework(int framework);
    void reregister_framework(int framework);
    void unregister_framework(int framework);
    void deactivate_framework(int framework);
    void disconnect_framework(int framework);

    // Offers each active agent to the framework.
    void allocate(int framework);
    void decline_offer();
    void launch_task(int task, int agent, const Resources &resources, bool revocable);
    void update_status(int task, std::string_view state, std::string_view reason = {});
    void acknowledge_status(int framework);
    // `type` is `framework_to_executor` or `executor_to_framework`.
    void forward(std::string_view type, int framework);

private:
    struct Peer {
        bool connected = true;
        bool active = true;
    };
    struct Agent : Peer {
        Resources total, revocable;
    };
    struct Task {
        int agent;
        schedm::State held_as;
    };

    void pull(std::string_view family, schedm::Span<std::string_view> labels, std::function<double()> question);
    template <class Peers>
    void pull_peers(std::string_view family, const Peers &peers);
    void count(std::string_view family, schedm::Span<std::string_view> labels = {}) const;
    bool validate(std::string_view type, bool valid) const;
    std::vector<schedm::Amount> amounts(const Resources &resources, double sign = 1) const;
    schedm::State task_state(std::string_view name) const;
    void add_agent(int agent, const Resources &total);
    void remove_agent(int agent, std::string_view reason, std::string_view state_of_tasks);

    const schedm::Registry &registry_;
    const schedm::Queue cluster_;
    const schedm::Resource cpus_, gpus_, mem_, disk_;
    schedm::Histogram allocation_run_;
    schedm::Family offers_sent_;
    std::vector<schedm::PullGauge> gauges_;

    bool elected_ = false;
    std::map<int, Agent> agents_;
    std::set<int> recovered_, unreachable_;
    std::map<int, Peer> frameworks_;
    std::map<int, Task> tasks_;
    int offers_ = 0;

    // Shared with the pull gauges, whose last call may outlast the master.
    std::shared_ptr<Actor> actor_ = std::make_shared<Actor>();
};
