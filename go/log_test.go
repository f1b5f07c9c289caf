package schedmetrics

import (
	"crypto/ed25519"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"log/slog"
	"math/big"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"schedmetrics/internal/check"
)

func loggerThat(handle func() error) *slog.Logger {
	return slog.New(slog.NewTextHandler(writerFunc(func(line []byte) (int, error) { return len(line), handle() }), nil))
}

func selfSigned(t *testing.T) ExporterOptions {
	write := func(kind string, der []byte) string {
		path := filepath.Join(t.TempDir(), "file.pem")
		check.OK(os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600))
		return path
	}
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	template := &x509.Certificate{SerialNumber: big.NewInt(1), NotAfter: time.Now().Add(time.Hour), DNSNames: []string{"localhost"}}
	return ExporterOptions{
		TLSCertFile: write("CERTIFICATE", check.Must(x509.CreateCertificate(nil, template, template, key.Public(), key))),
		TLSKeyFile:  write("PRIVATE KEY", check.Must(x509.MarshalPKCS8PrivateKey(key))),
	}
}

func TestALogHandlerMayCloseTheExporter(t *testing.T) {
	var exporter atomic.Pointer[Exporter]
	var closed atomic.Bool
	r := open(t, Options{Logger: loggerThat(func() error {
		defer closed.Store(true)
		return exporter.Load().Close()
	})})
	files := selfSigned(t)
	exporter.Store(check.Must(r.StartExporter("127.0.0.1:0", files)))
	// The exporter's own thread logs this, when a client makes it look at the file again.
	check.OK(os.WriteFile(files.TLSCertFile, []byte("junk"), 0o600))
	check.Eventually(t, func() bool {
		if connection, err := tls.Dial("tcp", exporter.Load().Address(), &tls.Config{InsecureSkipVerify: true}); err == nil {
			connection.Close()
		}
		time.Sleep(50 * time.Millisecond)
		return closed.Load()
	})
}

func TestALogHandlerMayReportWhileTheGateIsFull(t *testing.T) {
	var r *Registry
	r = open(t, Options{ManualClock: true, History: true, Logger: loggerThat(func() error { return r.SetNodes("logged", 1) })})
	others := modelGate.vacancies.Load() - 1
	modelGate.vacancies.Add(-others)
	defer modelGate.vacancies.Add(others)
	check.OK(errors.Join(r.Cluster().CountReleases(4), r.SetTime(time.Unix(60, 0))))
	check.Eventually(t, func() bool { return errorOf(r.ReadSample("sched_nodes", Labels{"state": "logged"})) == nil })
}

func TestALogHandlerMayPanic(t *testing.T) {
	var lines atomic.Int32
	r := open(t, Options{ManualClock: true, History: true, Logger: loggerThat(func() error { lines.Add(1); panic("no") })})
	check.OK(errors.Join(r.Cluster().CountReleases(4), r.SetTime(time.Unix(60, 0))))
	check.Eventually(t, func() bool { return lines.Load() > 0 })
}
