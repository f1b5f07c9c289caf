#include "master.hpp"

#include <utility>

using schedm::State;

Master::Master(const schedm::Registry &registry)
    : registry_(registry), cluster_(registry.cluster()), cpus_(registry.register_resource("cpus")),
      gpus_(registry.register_resource("gpus")), mem_(registry.register_resource("mem")),
      disk_(registry.register_resource("disk")) {
    pull("leader", {}, [this] { return elected_; });
    pull("outstanding_offers", {}, [this] { return offers_; });
    pull("nodes", {"unreachable"}, [this] { return static_cast<double>(unreachable_.size()); });
    pull_peers("nodes", agents_);
    pull_peers("frameworks", frameworks_);

    // These do not wait their turn in the mailbox, so they answer when they matter most.
    const auto lengths = registry.find_family("event_queue_length");
    for (const auto &kind : {std::pair{"messages", Event::message}, std::pair{"dispatches", Event::dispatch},
                             std::pair{"http_requests", Event::http_request}}) {
        gauges_.push_back(
            lengths.open_pull_gauge({kind.first}, [actor = actor_, kind] { return actor->waiting(kind.second); }));
    }

    // Keys beyond the core ones are the host's own families.
    schedm::FamilyOptions run{schedm::Kind::timer, "allocation_run", "Time that an allocation pass took."};
    run.mesos_name = "allocator/mesos/allocation_run_ms";
    allocation_run_ = registry.declare_family(run).open_histogram();
    schedm::FamilyOptions sent{schedm::Kind::counter, "offers_sent", "Offers made to each framework.", {"framework"}};
    sent.mesos_name = "master/frameworks/example/{framework}/offers/sent";
    offers_sent_ = registry.declare_family(sent);
}

Master::~Master() {
    actor_->stop();
}

// The callback runs on a thread of the library, and waits there for the actor to answer.
void Master::pull(std::string_view family, schedm::Span<std::string_view> labels, std::function<double()> question) {
    gauges_.push_back(registry_.find_family(family).open_pull_gauge(
        labels, [actor = actor_, question = std::move(question)] { return actor->ask(question); }));
}

template <class Peers>
void Master::pull_peers(std::string_view family, const Peers &peers) {
    const auto those = [&peers](bool Peer::*flag, bool wanted) {
        return [&peers, flag, wanted] {
            const auto matches = [&](const auto &peer) { return peer.second.*flag == wanted; };
            return static_cast<double>(std::count_if(peers.begin(), peers.end(), matches));
        };
    };
    pull(family, {"connected"}, those(&Peer::connected, true));
    pull(family, {"disconnected"}, those(&Peer::connected, false));
    pull(family, {"active"}, those(&Peer::active, true));
    pull(family, {"inactive"}, those(&Peer::active, false));
}

// A busy master would open each counter once, and keep the handle.
void Master::count(std::string_view family, schedm::Span<std::string_view> labels) const {
    registry_.find_family(family).open_counter(labels).add();
}

bool Master::validate(std::string_view type, bool valid) const {
    count("validated_messages_total", {type, valid ? "valid" : "invalid"});
    return valid;
}

std::vector<schedm::Amount> Master::amounts(const Resources &resources, double sign) const {
    return {{cpus_, sign * resources.cpus},
            {gpus_, sign * resources.gpus},
            {mem_, sign * resources.mem},
            {disk_, sign * resources.disk}};
}

State Master::task_state(std::string_view name) const {
    return registry_.find_state(schedm::StateKind::task, name);
}

bool Master::receive(std::string_view type) {
    if (elected_) {
        registry_.count_message(type);
    } else {
        count("dropped_messages_total");
    }
    return elected_;
}

void Master::elect(const std::set<int> &recovered_agents) {
    elected_ = true;
    recovered_ = recovered_agents;
}

void Master::end_recovery() {
    for (const int agent : std::exchange(recovered_, {})) {
        unreachable_.insert(agent);
        count("node_recovery_removals_total");
        count("node_removals_total", {"unhealthy"});
    }
}

void Master::add_agent(int agent, const Resources &total) {
    agents_[agent].total = total;
    cluster_.add_resources(State::total, amounts(total));
}

void Master::remove_agent(int agent, std::string_view reason, std::string_view state_of_tasks) {
    for (auto task = tasks_.begin(); task != tasks_.end();) {
        if (task->second.agent == agent) {
            cluster_.report_task(std::to_string(task->first), task_state(state_of_tasks), {},
                                 {"master", "slave_removed"});
            task = tasks_.erase(task);
        } else {
            ++task;
        }
    }
    cluster_.add_resources(State::total, amounts(agents_.at(agent).total, -1));
    cluster_.add_resources(State::revocable_total, amounts(agents_.at(agent).revocable, -1));
    agents_.erase(agent);
    count("node_removals_total", {reason});
}

void Master::register_agent(int agent, const Resources &total) {
    if (receive("register_slave")) {
        if (agents_.count(agent) != 0) {
            remove_agent(agent, "registered", "lost");
        }
        add_agent(agent, total);
        count("node_registrations_total", {"registration"});
    }
}

void Master::reregister_agent(int agent, const Resources &total) {
    if (receive("reregister_slave")) {
        if (recovered_.erase(agent) != 0) {
            add_agent(agent, total);
        }
        static_cast<Peer &>(agents_.at(agent)) = {};
        count("node_registrations_total", {"reregistration"});
    }
}

void Master::unregister_agent(int agent) {
    if (receive("unregister_slave")) {
        remove_agent(agent, "unregistered", "lost");
    }
}

void Master::update_agent(int agent, const Resources &revocable) {
    if (receive("update_slave")) {
        const Resources before = std::exchange(agents_.at(agent).revocable, revocable);
        cluster_.add_resources(State::revocable_total, amounts(before, -1));
        cluster_.add_resources(State::revocable_total, amounts(revocable));
    }
}

void Master::disconnect_agent(int agent) {
    static_cast<Peer &>(agents_.at(agent)) = {false, false};
}

void Master::drain_agent(int agent) {
    agents_.at(agent).active = false;
}

void Master::schedule_unreachable() {
    count("node_unreachable_transitions_total", {"scheduled"});
}

void Master::cancel_unreachable() {
    count("node_unreachable_transitions_total", {"canceled"});
}

void Master::mark_unreachable(int agent) {
    remove_agent(agent, "unhealthy", "unreachable");
    unreachable_.insert(agent);
    count("node_unreachable_transitions_total", {"completed"});
}

void Master::register_framework(int framework) {
    if (receive("register_framework")) {
        frameworks_[framework] = {};
    }
}

void Master::reregister_framework(int framework) {
    if (receive("reregister_framework")) {
        frameworks_.at(framework) = {};
    }
}

void Master::unregister_framework(int framework) {
    if (receive("unregister_framework")) {
        frameworks_.erase(framework);
        offers_sent_.remove_series({{"framework", std::to_string(framework)}});
    }
}

void Master::deactivate_framework(int framework) {
    if (receive("deactivate_framework")) {
        frameworks_.at(framework).active = false;
    }
}

void Master::disconnect_framework(int framework) {
    frameworks_.at(framework) = {false, false};
}

void Master::allocate(int framework) {
    const schedm::ScopeTimer timing(allocation_run_);
    const auto sent = offers_sent_.open_counter({std::to_string(framework)});
    for (const auto &agent : agents_) {
        if (agent.second.active) {
            ++offers_;
            sent.add();
        }
    }
}

void Master::decline_offer() {
    if (receive("decline_offers")) {
        --offers_;
    }
}

void Master::launch_task(int task, int agent, const Resources &resources, bool revocable) {
    if (!receive("launch_tasks")) {
        return;
    }
    --offers_;
    const bool has_agent = agents_.count(agent) != 0;
    if (!has_agent || resources.cpus <= 0) {
        // The ledger never saw this task, so its ending is counted directly.
        const State ending = task_state(has_agent ? "error" : "dropped");
        cluster_.move_count(State::none, ending);
        registry_.count_task_status(ending, "master", has_agent ? "task_invalid" : "invalid_offers");
        return;
    }
    const State held_as = revocable ? State::revocable_allocated : State::allocated;
    tasks_[task] = {agent, held_as};
    cluster_.report_task(std::to_string(task), task_state("staging"), amounts(resources), {{}, {}, held_as});
}

void Master::update_status(int task, std::string_view state, std::string_view reason) {
    if (receive("status_update") && validate("status_update", tasks_.count(task) != 0)) {
        schedm::Phase phase{};
        const State now = registry_.find_state(schedm::StateKind::task, state, &phase);
        cluster_.report_task(std::to_string(task), now, {}, {"slave", reason, tasks_.at(task).held_as});
        if (phase == schedm::Phase::ended) {
            tasks_.erase(task);
        }
    }
}

void Master::acknowledge_status(int framework) {
    forward("status_update_acknowledgement", framework);
}

void Master::forward(std::string_view type, int framework) {
    if (receive(type)) {
        validate(type, frameworks_.count(framework) != 0);
    }
}
