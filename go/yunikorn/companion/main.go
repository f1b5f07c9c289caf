// Schedmetrics-yunikorn serves the metrics and the status page of an unmodified Apache YuniKorn, which it follows
// through the core's REST API. See docs/yunikorn.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"schedmetrics"
)

const programName = "schedmetrics-yunikorn"

type settings struct {
	core, listen                         string
	pollInterval, sweepInterval, timeout time.Duration
	maxReplyBytes                        int64
	tokenFile                            string
	exporter                             schedmetrics.ExporterOptions
	logLevel                             slog.Level
	logFormat                            string
	version                              bool
	started                              time.Time
}

func parseFlags() settings {
	s := settings{started: time.Now().Round(0)}
	flag.StringVar(&s.core, "yunikorn", "http://127.0.0.1:9080", "the `URL` of YuniKorn's REST server")
	flag.StringVar(&s.listen, "listen", "127.0.0.1:9464", "the `address` to serve on; :9464 is every interface")
	flag.DurationVar(&s.pollInterval, "poll-interval", time.Second, "the pause between reads of the events")
	flag.DurationVar(&s.sweepInterval, "sweep-interval", 10*time.Second, "the least pause between reads of all queues, pods and nodes")
	flag.DurationVar(&s.timeout, "timeout", 10*time.Second, "the deadline of a request to YuniKorn")
	flag.Int64Var(&s.maxReplyBytes, "max-reply-bytes", 256<<20, "the largest reply that is read")
	flag.StringVar(&s.tokenFile, "token-file", "", "a `file` with a bearer token that scrapers must send")
	flag.StringVar(&s.exporter.TLSCertFile, "tls-cert-file", "", "serve TLS, with the certificates in this PEM `file`")
	flag.StringVar(&s.exporter.TLSKeyFile, "tls-private-key-file", "", "the PEM `file` of the certificate's key")
	flag.StringVar(&s.exporter.TLSClientCAFile, "client-ca-file", "", "require a client certificate from an authority in this PEM `file`")
	flag.TextVar(&s.logLevel, "log-level", slog.LevelInfo, "the least `level` to log: debug, info, warn or error")
	flag.StringVar(&s.logFormat, "log-format", "text", "the `format` of the log on standard error: text or json")
	flag.BoolVar(&s.version, "version", false, "print the version")
	flag.Parse()
	return s
}

func (s settings) check() error {
	core, err := url.Parse(s.core)
	isURL := err == nil && (core.Scheme == "http" || core.Scheme == "https") && core.Host != ""
	return errors.Join(
		require(flag.NArg() == 0, "there is no flag before "+flag.Arg(0)),
		require(isURL, "--yunikorn must be a URL, such as http://127.0.0.1:9080"),
		require(min(s.pollInterval, s.sweepInterval, s.timeout) > 0, "--poll-interval, --sweep-interval and --timeout must be above 0"),
		require(s.maxReplyBytes > 0 && s.maxReplyBytes <= 1<<40, "--max-reply-bytes must be from 1 to 2^40"),
		require(s.logFormat == "text" || s.logFormat == "json", "--log-format must be text or json"),
	)
}

func (s settings) logger() *slog.Logger {
	options := &slog.HandlerOptions{Level: s.logLevel}
	if s.logFormat == "json" {
		return slog.New(slog.NewJSONHandler(os.Stderr, options))
	}
	return slog.New(slog.NewTextHandler(os.Stderr, options))
}

func main() {
	settings := parseFlags()
	if settings.version {
		fmt.Println(programName, schedmetrics.Version())
		return
	}
	if err := settings.check(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	log := settings.logger()
	if err := run(settings, log); err != nil {
		log.Error("cannot start", "error", err)
		os.Exit(1)
	}
}

func run(settings settings, log *slog.Logger) error {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM)
	defer stop()

	registry, err := schedmetrics.NewRegistry(schedmetrics.Options{
		// The mirror moves the clock to each event's time, so that the lengths of runs do not depend on the polls.
		ManualClock: true, StartTime: settings.started,
		History: true, QueueHistograms: true, ShowTaskIDs: true, Logger: log,
		// YuniKorn limits only a segment, to 64 bytes.
		Limits: schedmetrics.Limits{Depth: 128, PathBytes: 128 * 65},
	})
	if err != nil {
		return err
	}
	defer registry.Close()
	follower, err := newFollower(settings, registry, log)
	if err != nil {
		return err
	}
	exporter, err := startExporter(settings, registry)
	if err != nil {
		return err
	}
	defer exporter.Close()

	scheme := "http"
	if settings.exporter.TLSCertFile != "" {
		scheme = "https"
	}
	fmt.Printf("listening on %s://%s\n", scheme, exporter.Address())
	core, _ := url.Parse(settings.core)
	log.Info("started", "version", schedmetrics.Version(), "yunikorn", core.Redacted(), "listen", exporter.Address())
	follower.run(ctx)
	log.Info("stopping")
	return nil
}

func startExporter(settings settings, registry *schedmetrics.Registry) (*schedmetrics.Exporter, error) {
	if settings.tokenFile != "" {
		token, err := os.ReadFile(settings.tokenFile)
		if err != nil {
			return nil, err
		}
		if settings.exporter.Token = strings.Trim(string(token), "\ufeff \t\r\n"); settings.exporter.Token == "" {
			return nil, fmt.Errorf("%s holds no token", settings.tokenFile)
		}
	}
	return registry.StartExporter(settings.listen, settings.exporter)
}
