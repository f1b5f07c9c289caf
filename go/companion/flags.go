package companion

import (
	"errors"
	"flag"
	"log/slog"
	"os"
	"strings"
	"time"

	"schedmetrics"
)

type settings struct {
	listen, alsoListen    string
	pollInterval, timeout time.Duration
	tokenFile             string
	exporter              schedmetrics.ExporterOptions
	logLevel              slog.Level
	logFormat             string
	version               bool
}

func (p Program) parseFlags() (s settings) {
	flag.StringVar(&s.listen, "listen", "127.0.0.1:9464", "the `address` to serve on; :9464 is every interface")
	flag.StringVar(&s.alsoListen, "also-listen", "", "a second `address` to serve on, such as one on loopback, where ids are shown")
	flag.BoolVar(&s.exporter.PublicIDs, "public-ids", false, "show ids, names and notes to anyone who reaches the address, with no token or certificate")
	flag.DurationVar(&s.pollInterval, "poll-interval", p.PollInterval, "the least pause between polls of "+p.Source)
	flag.DurationVar(&s.timeout, "timeout", p.Timeout, "how long "+p.Source+" may take to answer")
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
	return errors.Join(
		Require(flag.NArg() == 0, "there is no flag before "+flag.Arg(0)),
		Require(min(s.pollInterval, s.timeout) > 0, "--poll-interval and --timeout must be above 0"),
		Require(s.logFormat == "text" || s.logFormat == "json", "--log-format must be text or json"),
	)
}

func (s settings) logger() *slog.Logger {
	options := &slog.HandlerOptions{Level: s.logLevel}
	if s.logFormat == "json" {
		return slog.New(slog.NewJSONHandler(os.Stderr, options))
	}
	return slog.New(slog.NewTextHandler(os.Stderr, options))
}

func (s *settings) readToken() error {
	if s.tokenFile == "" {
		return nil
	}
	token, err := os.ReadFile(s.tokenFile)
	if err != nil {
		return err
	}
	s.exporter.Token = strings.Trim(string(token), "\ufeff \t\r\n")
	return Require(s.exporter.Token != "", s.tokenFile+" holds no token")
}
