// Helpers for the tests of a host's own metrics. They suit any test framework. Include <schedmetrics/test.hpp>.

#ifndef SCHEDMETRICS_TEST_HPP
#define SCHEDMETRICS_TEST_HPP

#include "../schedmetrics.hpp"

namespace schedm::test {

// Its clock stands at 0 until `set_time(Time(10s))` moves it, so waits and integrals are exact.
inline Registry manual_registry(Options options = {}) {
    options.manual_clock = options.manual_clock.value_or(Time());
    return Registry(options);
}

// The value of one series, spelled as on the page, with its labels in any order. It throws if there is none.
inline double value(const Registry &registry, std::string_view series) {
    return detail::output_of<double>(schedm_test_value, registry.get(), detail::to_c(series));
}

// How the page's samples differ from `expected`, or "" if they do not. Only the names in `expected` are compared, and
// order, comments and indentation do not matter.
inline std::string difference(const Registry &registry, std::string_view expected) {
    std::string text;
    const auto append = [&text](std::string_view bytes) { text += bytes; };
    std::nullptr_t no_head{};
    detail::Receiver<std::nullptr_t, decltype(append)> receiver{no_head, append};
    const Status status =
        detail::call(schedm_test_compare, registry.get(), detail::to_c(expected), receiver.take_bytes, &receiver);
    receiver.relay.finish(status.code() == Code::different ? Status() : status);
    return text;
}

} // namespace schedm::test

#endif
