// How a call fails. Include <schedmetrics.hpp>, not this file.

#ifndef SCHEDMETRICS_STATUS_HPP
#define SCHEDMETRICS_STATUS_HPP

#include "../schedmetrics.h"

#include <stdexcept>

namespace schedm {

enum class Code : schedm_status_t {
    ok = SCHEDM_OK,
    null_argument = SCHEDM_NULL_ARGUMENT,
    invalid_argument = SCHEDM_INVALID_ARGUMENT,
    not_found = SCHEDM_NOT_FOUND,
    unknown_id = SCHEDM_UNKNOWN_ID,
    conflict = SCHEDM_CONFLICT,
    limit = SCHEDM_LIMIT,
    gone = SCHEDM_GONE,
    system = SCHEDM_SYSTEM,
    stopped = SCHEDM_STOPPED,
    forked = SCHEDM_FORKED,
    internal = SCHEDM_INTERNAL,
    adjusted = SCHEDM_ADJUSTED,
    different = SCHEDM_DIFFERENT,
};

// Thrown by a call that cannot give what it was asked for.
class Error : public std::runtime_error {
public:
    Error(Code code, const char *message) : std::runtime_error(message), code_(code) {}

    Code code() const noexcept { return code_; }

private:
    Code code_;
};

class Status;

namespace detail {
template <class Function, class... Arguments>
Status call(Function function, Arguments... arguments) noexcept;
}

// The outcome of a report. It is safe to ignore: the registry counts each refusal.
class Status {
public:
    Status() noexcept { error_.message[0] = '\0'; }

    bool ok() const noexcept { return code_ == Code::ok; }
    explicit operator bool() const noexcept { return ok(); }
    Code code() const noexcept { return code_; }

    // The state has changed, though perhaps without a detail that `message` names.
    bool applied() const noexcept { return ok() || code_ == Code::adjusted; }

    // The cause, or "" after success. It lives as long as this object.
    const char *message() const noexcept { return error_.message; }

    // Throws `Error` unless the call succeeded.
    void check() const {
        if (!ok()) {
            throw Error(code_, message());
        }
    }

private:
    template <class Function, class... Arguments>
    friend Status detail::call(Function, Arguments...) noexcept;

    Code code_ = Code::ok;
    schedm_error_t error_;
};

namespace detail {

// Calls a C function whose last argument is the error buffer.
template <class Function, class... Arguments>
Status call(Function function, Arguments... arguments) noexcept {
    Status status;
    status.code_ = static_cast<Code>(function(arguments..., &status.error_));
    return status;
}

// Calls one whose output comes just before that, and returns the output.
template <class Output, class Function, class... Arguments>
Output output_of(Function function, Arguments... arguments) {
    Output output{};
    call(function, arguments..., &output).check();
    return output;
}

} // namespace detail
} // namespace schedm

#endif
