// How long a model call takes while another thread scrapes without a pause.
#include "tree.hpp"

#include <algorithm>
#include <atomic>
#include <thread>

namespace {

void serve_waits(OurTree &tree, const schedm_registry_t *scraped) {
    constexpr auto interval = std::chrono::microseconds(50);
    std::string page;
    std::vector<double> micros(20'000);
    size_t set = 0;
    serve([&] {
        tree.change();
        std::atomic<bool> done = false;
        std::thread scraper([&] {
            while (!done) {
                render(scraped, {}, page);
            }
        });
        // Calls fall due on a timetable and are timed from then, so a stall counts against every call that it
        // holds up. Calls made back to back would hide it among millions of quick ones.
        auto due = Clock::now();
        for (auto &took : micros) {
            for (due += interval; Clock::now() < due;) {
            }
            set = (set + 7'919) % tree.sets();
            tree.write(set);
            took = nanos_since(due) / 1e3;
        }
        done = true;
        scraper.join();
        std::sort(micros.begin(), micros.end());
        return Figures{{"p999_us", micros[micros.size() * 999 / 1000]}, {"longest_us", micros.back()}};
    });
    finish(tree.sum(), page_of(tree.registry));
}

} // namespace

void our_wait(size_t queues) {
    OurTree tree(queues);
    serve_waits(tree, tree.registry);
}

// The same load, but the calls share nothing with the scrapes. What is left is the machine's own stalls.
void wait_floor(size_t queues) {
    OurTree tree(queues);
    serve_waits(tree, OurTree(queues).registry);
}
