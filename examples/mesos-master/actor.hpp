// One thread that runs the events in its mailbox in order, as a libprocess actor does.

#pragma once

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <thread>

enum class Event { message, dispatch, http_request };

class Actor {
public:
    void post(Event kind, std::function<void()> work) {
        const std::lock_guard lock(mutex_);
        if (!stopped_) {
            mailbox_.emplace_back(kind, std::move(work));
            changed_.notify_one();
        }
    }

    // Waits for the answer. It throws if the actor stops first.
    double ask(std::function<double()> question) {
        auto task = std::make_shared<std::packaged_task<double()>>(std::move(question));
        auto answer = task->get_future();
        post(Event::dispatch, [task = std::move(task)] { (*task)(); });
        return answer.get();
    }

    double waiting(Event kind) {
        const std::lock_guard lock(mutex_);
        const auto is_of_kind = [kind](const auto &event) { return event.first == kind; };
        return static_cast<double>(std::count_if(mailbox_.begin(), mailbox_.end(), is_of_kind));
    }

    // Stands for a long piece of work: events pile up meanwhile.
    void set_busy(bool busy) {
        const std::lock_guard lock(mutex_);
        busy_ = busy;
        changed_.notify_one();
    }

    // Drops the events that still wait. It must be called before the actor is destroyed.
    void stop() {
        std::unique_lock lock(mutex_);
        stopped_ = true;
        mailbox_.clear();
        changed_.notify_one();
        lock.unlock();
        thread_.join();
    }

private:
    std::function<void()> next() {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] { return stopped_ || (!busy_ && !mailbox_.empty()); });
        if (stopped_) {
            return nullptr;
        }
        auto work = std::move(mailbox_.front().second);
        mailbox_.pop_front();
        return work;
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<std::pair<Event, std::function<void()>>> mailbox_;
    bool busy_ = false;
    bool stopped_ = false;
    std::thread thread_{[this] {
        while (const auto work = next()) {
            work();
        }
    }};
};
