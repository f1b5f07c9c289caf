// Ways out for a snapshot: the exporter, replies and samples. Include <schedmetrics.hpp>, not this file.

#ifndef SCHEDMETRICS_PAGES_HPP
#define SCHEDMETRICS_PAGES_HPP

#include "detail.hpp"

#include <string>

namespace schedm {

// A field left at zero or empty has the default that `schedm_exporter_options_t` gives.
struct ExporterOptions {
    std::string token{};
    std::uint64_t max_connections = 0;
    std::chrono::nanoseconds timeout{};
    // The paths of PEM files. The first two turn TLS on, and with the third a client must show a certificate.
    std::string tls_cert_file{};
    std::string tls_key_file{};
    std::string tls_client_ca_file{};
    // The names that a request's `Host` may have, separated by commas.
    std::string allowed_hosts{};
    // Ids, names and notes are shown even to a client that neither loopback, a token nor a certificate vouches for.
    bool public_ids = false;
};

// Serves a registry's pages until it is stopped or destroyed.
class [[nodiscard]] Exporter : public detail::Handle<schedm_exporter_t, schedm_exporter_free> {
public:
    using Handle::Handle;

    // The address that was bound, as `127.0.0.1:9464` or `[::1]:9464`.
    std::string address() const { return std::string(detail::from_c(schedm_exporter_address(get()))); }
    std::uint16_t port() const noexcept { return schedm_exporter_port(get()); }
    void stop() const noexcept { schedm_exporter_stop(get()); }
};

// A request that the host's own server received.
struct Request {
    std::string_view method = "GET";
    // The path and any query, not decoded.
    std::string_view target = "/metrics";
    std::string_view accept{};
    std::string_view accept_encoding{};
    // The header `X-Prometheus-Scrape-Timeout-Seconds`.
    std::string_view scrape_timeout{};
};

// One series of a snapshot. What it refers to is valid for the callback.
struct Sample {
    // A timer is a histogram here.
    Kind kind{};
    std::string_view name{};
    std::string_view help{};
    std::string_view unit{};
    Span<Label> labels{};
    // A counter's or gauge's value, or a histogram's sum.
    double value = 0;
    std::uint64_t count = 0;
    Span<Bucket> buckets{};
};

namespace detail {

// The context of a reply's two callbacks.
template <class Head, class Write>
struct Receiver {
    Head &head;
    Write &write;
    Relay relay{};

    static std::int32_t take_head(void *context, std::uint32_t status, const schedm_label_t *headers,
                                  std::size_t count) noexcept {
        auto &self = *static_cast<Receiver *>(context);
        return self.relay.run([&] {
            std::vector<Label> converted;
            from_c(headers, count, converted);
            return self.head(static_cast<int>(status), Span<Label>(converted));
        });
    }

    static std::int32_t take_bytes(void *context, const char *data, std::size_t size) noexcept {
        auto &self = *static_cast<Receiver *>(context);
        return self.relay.run([&]() -> decltype(auto) { return self.write(std::string_view(data, size)); });
    }
};

template <class Visit>
struct Visitor {
    Visit &visit;
    Relay relay{};
    std::vector<Label> labels{};

    static std::int32_t take(void *context, const schedm_sample_t *sample) noexcept {
        auto &self = *static_cast<Visitor *>(context);
        return self.relay.run([&] {
            from_c(sample->labels, sample->label_count, self.labels);
            return self.visit(Sample{static_cast<Kind>(sample->kind), from_c(sample->name), from_c(sample->help),
                                     from_c(sample->unit), self.labels, sample->value, sample->count,
                                     Span<Bucket>(sample->buckets, sample->bucket_count)});
        });
    }
};

} // namespace detail
} // namespace schedm

#endif
