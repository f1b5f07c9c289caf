#pragma once

#include <gtest/gtest.h>
#include <schedmetrics.hpp>
#include <schedmetrics/test.hpp>

#include <atomic>
#include <future>
#include <thread>

using namespace schedm;
using namespace std::chrono_literals;

// Only a hang takes this long, even on a loaded machine.
constexpr auto patience = 60s;

template <class Condition>
bool eventually(Condition holds) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (!holds()) {
        if (std::chrono::steady_clock::now() > deadline) {
            return false;
        }
        std::this_thread::sleep_for(1ms);
    }
    return true;
}

inline Code thrown_by(const std::function<void()> &call) {
    try {
        call();
        return Code::ok;
    } catch (const Error &error) {
        return error.code();
    }
}

inline Options on_manual_clock() {
    Options options;
    options.manual_clock = Time(1000s);
    options.windows = true;
    return options;
}

using Samples = std::map<std::string, double>;

// One snapshot, by `name,label value,label value`.
inline Samples samples(const Registry &registry, View view = View::native) {
    Samples found;
    registry.visit(view, [&](const Sample &sample) {
        std::string key(sample.name);
        for (const Label &label : sample.labels) {
            key.append(",").append(label.value);
        }
        found[key] = sample.value;
    });
    return found;
}

// Holds callbacks until it is opened or destroyed.
struct Gate {
    std::promise<void> opener;
    std::shared_future<void> opened = opener.get_future().share();
};
