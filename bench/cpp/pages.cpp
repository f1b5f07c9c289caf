// Pages of the tree, and the memory that the tree takes.
#include "tree.hpp"

#include <arpa/inet.h>
#include <prometheus/gauge.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdio>
#include <sstream>
#include <system_error>

namespace {

double series_on(const std::string &page) {
    std::istringstream lines(page);
    double series = 0;
    for (std::string line; std::getline(lines, line);) {
        series += line[0] != '#' ? 1 : 0;
    }
    return series;
}

Figures page_figures(double nanos, double series, size_t page_bytes) {
    return {{"ns", nanos / series},
            {"ms", nanos / 1e6},
            {"series", series},
            {"megabytes", static_cast<double>(page_bytes) / 1e6}};
}

// `fetch` gets a page of the registry into a buffer that is used again.
template <typename Fetch>
void serve_pages(size_t queues, Fetch fetch) {
    const double heap_before = heap_bytes();
    OurTree tree(queues);
    const double series = series_on(page_of(tree.registry));
    const double bytes = (heap_bytes() - heap_before) / static_cast<double>(queues * series_per_queue);
    std::string page;
    std::string copy;
    serve([&] {
        tree.change();
        const double nanos = nanos_of([&] { fetch(tree.registry, page); });
        auto figures = page_figures(nanos, series, page.size());
        figures["bytes"] = bytes;
        figures["copy_ns"] = nanos_of([&] { copy = page; }) / series;
        return figures;
    });
    finish(tree.sum(), copy);
}

void serve_answers(size_t queues, const char *accept, const char *accept_encoding) {
    schedm_request_t request{};
    request.accept = schedm_str(accept);
    request.accept_encoding = schedm_str(accept_encoding);
    serve_pages(queues, [&](const schedm_registry_t *registry, std::string &page) { render(registry, request, page); });
}

template <typename Result>
Result checked(Result result) {
    if (result < 0) {
        throw std::system_error(errno, std::generic_category());
    }
    return result;
}

// Connects, asks, and reads the reply to its last byte.
void http_get(uint16_t port, std::string &body) {
    const int connection = checked(socket(AF_INET, SOCK_STREAM, 0));
    const sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
    checked(connect(connection, reinterpret_cast<const sockaddr *>(&address), sizeof address));
    const std::string request = "GET /metrics HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n";
    checked(write(connection, request.data(), request.size()));
    FILE *reply = fdopen(connection, "r");
    const auto line = [&] {
        std::array<char, 1024> buffer{};
        return std::string(std::fgets(buffer.data(), buffer.size(), reply) != nullptr ? buffer.data() : "\r\n");
    };
    // The buffer keeps its length from the last page, so that it is not cleared again.
    size_t filled = 0;
    const auto receive = [&](size_t bytes) {
        body.resize(std::max(body.size(), filled + bytes));
        filled += std::fread(&body[filled], 1, bytes, reply);
        return bytes > 0;
    };
    const std::string length_header = "Content-Length: ";
    size_t length = 0;
    for (std::string header; (header = line()) != "\r\n";) {
        length = header.rfind(length_header, 0) == 0 ? std::stoul(header.substr(length_header.size())) : length;
    }
    // Without a length, the body comes in chunks.
    if (!receive(length)) {
        while (receive(std::stoul(line(), nullptr, 16))) {
            line();
        }
    }
    body.resize(filled);
    checked(std::fclose(reply));
}

} // namespace

void our_text(size_t queues) {
    serve_answers(queues, "", "");
}

void our_protobuf(size_t queues) {
    serve_answers(queues, "application/vnd.google.protobuf;proto=io.prometheus.client.MetricFamily;encoding=delimited",
                  "");
}

void our_gzip(size_t queues) {
    serve_answers(queues, "", "gzip");
}

void our_http(size_t queues) {
    schedm_exporter_t *exporter = nullptr;
    serve_pages(queues, [&](const schedm_registry_t *registry, std::string &page) {
        if (exporter == nullptr) {
            call(schedm_start_exporter, registry, schedm_str("127.0.0.1:0"), nullptr, &exporter);
        }
        http_get(schedm_exporter_port(exporter), page);
    });
    schedm_exporter_free(exporter);
}

void peer_text(size_t queues) {
    const double heap_before = heap_bytes();
    prometheus::Registry registry;
    auto &family = prometheus::BuildGauge().Name("sched_queue_resource").Register(registry);
    size_t round = 0;
    const auto change = [&] {
        ++round;
        size_t series = 0;
        for (size_t queue = 0; queue < queues; ++queue) {
            for (const auto *state : tree_states) {
                for (const auto *type : tree_types) {
                    family.Add({{"queue", tree_path(queue)}, {"state", state}, {"resource", type}})
                        .Set(static_cast<double>(tree_amount(series++, round)));
                }
            }
        }
    };
    change();
    const double series = series_on(page_of(registry));
    const double bytes = (heap_bytes() - heap_before) / series;
    std::ostringstream page;
    serve([&] {
        change();
        page.str({});
        const double nanos = nanos_of([&] { prometheus::TextSerializer().Serialize(page, registry.Collect()); });
        auto figures = page_figures(nanos, series, static_cast<size_t>(page.tellp()));
        figures["bytes"] = bytes;
        return figures;
    });
    finish(tree_sum(queues, round), page.str());
}
