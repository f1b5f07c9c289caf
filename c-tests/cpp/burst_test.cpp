#include "support.hpp"

TEST(Burst, AMillionRecordingsCountAMillion) {
    const Registry registry{Options{}};
    const Counter counter = registry.open_message_counter("offer");
    const Histogram timer = registry.open_latency_timer("offer");
    const auto half = [&] {
        for (int recording = 0; recording < 500'000; ++recording) {
            counter.add();
            timer.record(1us);
        }
    };
    std::thread other(half);
    half();
    other.join();
    Samples page = samples(registry);
    EXPECT_EQ(page["sched_messages_total,offer"], 1'000'000);
    EXPECT_EQ(timer.read().count, 1'000'000U);
}
