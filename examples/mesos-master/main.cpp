// usage: mesos-master [HOST:PORT]
//
// Plays out a morning in a small cluster, then serves /metrics/snapshot and /metrics until SIGINT or SIGTERM.
// SIGUSR1 makes the master's thread busy, with events behind it, and SIGUSR2 lets it go on.

#include "master.hpp"

#include <csignal>
#include <iostream>

namespace {

constexpr Resources machine{8, 2, 16384, 100000};
constexpr int stranger = 999;

// Calls `step` for each number from `first` up to, but not including, `end`.
void each(int first, int end, const std::function<void(int)> &step) {
    for (int number = first; number < end; ++number) {
        step(number);
    }
}

void gather_agents(Master &master) {
    each(0, 7, [&](int agent) { master.register_agent(agent, machine); });
    master.elect({100, 101, 102, 103});
    master.reregister_agent(100, machine);
    master.end_recovery();
    each(0, 40, [&](int agent) {
        master.receive("authenticate");
        master.register_agent(agent, machine);
    });
    each(0, 2, [&](int agent) { master.register_agent(agent, machine); });
    each(0, 9, [&](int agent) { master.update_agent(agent, {2, 1, 1024, 500}); });
}

void gather_frameworks(Master &master) {
    each(0, 20, [&](int framework) { master.register_framework(framework); });
    each(17, 20, [&](int framework) { master.unregister_framework(framework); });
    each(11, 17, [&](int framework) { master.disconnect_framework(framework); });
    each(11, 13, [&](int framework) { master.reregister_framework(framework); });
    each(6, 11, [&](int framework) { master.deactivate_framework(framework); });
    each(0, 4, [&](int framework) { master.allocate(framework); });
    each(0, 12, [&](int) { master.decline_offer(); });
    each(0, 13, [&](int) { master.receive("suppress_offers"); });
    each(0, 14, [&](int) { master.receive("revive_offers"); });
    each(0, 15, [&](int) { master.receive("resource_request"); });
    each(0, 16, [&](int) { master.receive("reconcile_tasks"); });
}

void run_tasks(Master &master) {
    const Resources size{0.5, 0.25, 512, 1000};
    each(0, 80, [&](int task) { master.launch_task(task, task % 10, size, false); });
    each(80, 86, [&](int task) { master.launch_task(task, 39, size, false); });
    each(86, 89, [&](int task) { master.launch_task(task, 30, size, false); });
    each(89, 93, [&](int task) { master.launch_task(task, task % 4, {1.5, 0.5, 256, 100}, true); });
    each(93, 101, [&](int task) { master.launch_task(task, 0, {}, false); });
    each(101, 110, [&](int task) { master.launch_task(task, stranger, size, false); });

    each(0, 75, [&](int task) { master.update_status(task, "starting"); });
    each(0, 68, [&](int task) { master.update_status(task, "running"); });
    each(0, 13, [&](int task) { master.update_status(task, "finished"); });
    each(13, 24, [&](int task) {
        master.receive("exited_executor");
        master.update_status(task, "failed", "executor_terminated");
    });
    each(24, 42, [&](int task) {
        master.receive("kill_task");
        master.update_status(task, "killing");
    });
    each(24, 34, [&](int task) { master.update_status(task, "killed"); });
    each(42, 44, [&](int task) { master.update_status(task, "gone"); });
    master.update_status(44, "gone_by_operator");
    each(0, 5, [&](int task) { master.update_status(task, "finished"); });

    each(0, 26, [&](int number) { master.acknowledge_status(number < 22 ? 0 : stranger); });
    each(0, 27, [&](int number) { master.forward("framework_to_executor", number < 24 ? 0 : stranger); });
    each(0, 21, [&](int number) { master.forward("executor_to_framework", number < 19 ? 0 : stranger); });
}

void lose_agents(Master &master) {
    each(36, 40, [&](int agent) { master.unregister_agent(agent); });
    each(0, 9, [&](int) { master.schedule_unreachable(); });
    each(0, 2, [&](int) { master.cancel_unreachable(); });
    each(30, 36, [&](int agent) { master.mark_unreachable(agent); });
    each(20, 27, [&](int agent) { master.disconnect_agent(agent); });
    each(20, 22, [&](int agent) { master.reregister_agent(agent, machine); });
    each(27, 30, [&](int agent) { master.drain_agent(agent); });
}

void pile_up_events(Actor &actor) {
    actor.set_busy(true);
    each(0, 5, [&](int) { actor.post(Event::message, [] {}); });
    each(0, 2, [&](int) { actor.post(Event::http_request, [] {}); });
}

} // namespace

int main(int argc, char **argv) try {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int number : {SIGINT, SIGTERM, SIGUSR1, SIGUSR2}) {
        sigaddset(&signals, number);
    }
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);

    const schedm::Registry registry(schedm::Options{schedm::View::mesos});
    // Made first and so stopped last, when no page can be waiting for the actor.
    const auto exporter = registry.start_exporter(argc > 1 ? argv[1] : "127.0.0.1:5050");
    Master master(registry);
    for (const auto act : {gather_agents, gather_frameworks, run_tasks, lose_agents}) {
        master.actor().post(Event::message, [&master, act] { act(master); });
    }
    master.actor().ask([] { return 0; });
    std::cout << "listening on http://" << exporter.address() << std::endl;

    for (int number = 0; sigwait(&signals, &number) == 0 && number != SIGINT && number != SIGTERM;) {
        if (number == SIGUSR1) {
            pile_up_events(master.actor());
        } else {
            master.actor().set_busy(false);
        }
    }
} catch (const schedm::Error &error) {
    std::cerr << "mesos-master: " << error.what() << '\n';
    return 1;
}
