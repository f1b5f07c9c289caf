// What the classes share to cross into C. Nothing here is for users.

#ifndef SCHEDMETRICS_DETAIL_HPP
#define SCHEDMETRICS_DETAIL_HPP

#include "status.hpp"
#include "types.hpp"

#include <exception>
#include <memory>
#include <vector>

namespace schedm::detail {

template <class C, void (*Free)(C *)>
class Handle {
public:
    Handle() noexcept = default;

    // Takes over a handle from the C API.
    explicit Handle(C *handle) noexcept : handle_(handle) {}

    // Lends the handle to the C API.
    C *get() const noexcept { return handle_.get(); }

    explicit operator bool() const noexcept { return handle_ != nullptr; }

private:
    struct Deleter {
        void operator()(C *handle) const noexcept { Free(handle); }
    };

    std::unique_ptr<C, Deleter> handle_;
};

template <class Enum, class = std::enable_if_t<std::is_enum_v<Enum>>>
constexpr std::underlying_type_t<Enum> to_c(Enum value) noexcept {
    return static_cast<std::underlying_type_t<Enum>>(value);
}

inline schedm_str_t to_c(std::string_view text) noexcept {
    return {text.data(), text.size()};
}

inline schedm_label_t to_c(const Label &label) noexcept {
    return {to_c(label.name), to_c(label.value)};
}

// A negative duration becomes a number beyond 2^63, which the library refuses, or takes as 0 if it is an age.
inline std::uint64_t to_c(std::chrono::nanoseconds duration) noexcept {
    return static_cast<std::uint64_t>(duration.count());
}

// A cast of NaN, or of a number out of range, is undefined. Those go to the library as a value to refuse.
inline std::uint64_t whole_to_c(long double number) noexcept {
    return number >= 0 && number < 0x1p63L ? static_cast<std::uint64_t>(number) : UINT64_MAX;
}

template <class Items>
auto all_to_c(const Items &items) {
    std::vector<decltype(to_c(*items.begin()))> converted;
    converted.reserve(items.size());
    for (const auto &item : items) {
        converted.push_back(to_c(item));
    }
    return converted;
}

inline std::string_view from_c(schedm_str_t text) noexcept {
    return {text.data, text.len};
}

inline void from_c(const schedm_label_t *labels, std::size_t count, std::vector<Label> &converted) {
    converted.clear();
    for (const schedm_label_t &label : Span<schedm_label_t>(labels, count)) {
        converted.push_back({from_c(label.name), from_c(label.value)});
    }
}

constexpr std::uint32_t flag(bool wanted, std::uint32_t bit) noexcept {
    return wanted ? bit : 0;
}

// Runs a callback that the library keeps, where nobody is there to catch. Returns whether it came back.
template <class Body>
bool contain(Body body) noexcept {
    try {
        body();
        return true;
    } catch (...) {
        return false;
    }
}

template <class Callback>
void release(void *context) noexcept {
    contain([context] { delete static_cast<Callback *>(context); });
}

// Carries an exception round the library's frames, from a callback to the call that it was passed to.
class Relay {
public:
    // Gives what the library expects of a callback: 0 to go on. `body` returns nothing, or false to stop.
    template <class Body>
    std::int32_t run(Body body) noexcept {
        try {
            if constexpr (std::is_same_v<decltype(body()), bool>) {
                return body() ? 0 : 1;
            } else {
                body();
                return 0;
            }
        } catch (...) {
            thrown_ = std::current_exception();
            return 1;
        }
    }

    // A stop that the callback asked for is no error.
    void finish(const Status &status) const {
        if (thrown_) {
            std::rethrow_exception(thrown_);
        }
        if (status.code() != Code::stopped) {
            status.check();
        }
    }

private:
    std::exception_ptr thrown_;
};

} // namespace schedm::detail

#endif
