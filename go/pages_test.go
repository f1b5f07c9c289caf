package schedmetrics

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync"
	"testing"

	"schedmetrics/internal/check"
)

func get(url, token string) (int, string) {
	request := check.Must(http.NewRequest("GET", url, nil))
	request.Header.Set("Authorization", "Bearer "+token)
	reply := check.Must((&http.Transport{DisableKeepAlives: true}).RoundTrip(request))
	defer reply.Body.Close()
	return reply.StatusCode, string(check.Must(io.ReadAll(reply.Body)))
}

func status(url, token string) int {
	code, _ := get(url, token)
	return code
}

func TestTheHandlerAnswersAsTheExporterDoes(t *testing.T) {
	r := open(t, Options{})
	server := httptest.NewServer(r)
	defer server.Close()
	_, body := get(server.URL+"/metrics?a=b", "")
	check.Contains(t, body, "\nsched_start_time_seconds ")
	check.Equal(t, status(server.URL+"/nothing", ""), 404)
	answer := func(method, accept string) *httptest.ResponseRecorder {
		reply, request := httptest.NewRecorder(), httptest.NewRequest(method, "/metrics", nil)
		request.Header.Set("Accept", accept)
		r.ServeHTTP(reply, request)
		return reply
	}
	check.Contains(t, answer("GET", "application/openmetrics-text").Header().Get("Content-Type"), "openmetrics")
	check.Equal(t, answer("POST", "").Code, 405)
	check.Equal(t, answer("GET", "\xff").Code, 400)
	r.Close()
	check.Equal(t, status(server.URL+"/metrics", ""), 503)
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }

type stalledReply struct {
	http.ResponseWriter
	stall func()
}

func (s stalledReply) WriteHeader(int) { s.stall() }

func TestStalledClientsHoldABoundedNumberOfThreads(t *testing.T) {
	r := open(t, Options{})
	var stalled, finished sync.WaitGroup
	resume := make(chan struct{})
	serve := func(w http.ResponseWriter) { r.ServeHTTP(w, httptest.NewRequest("GET", "/metrics", nil)) }
	stalled.Add(maxReplies)
	finished.Add(maxReplies)
	for range maxReplies {
		go func() {
			defer finished.Done()
			serve(stalledReply{httptest.NewRecorder(), func() { stalled.Done(); <-resume }})
		}()
	}
	stalled.Wait()
	during, after := httptest.NewRecorder(), httptest.NewRecorder()
	serve(during)
	close(resume)
	finished.Wait()
	serve(after)
	check.Equal(t, []int{during.Code, after.Code}, []int{503, 200})
}

func TestAnExporterOutlivesItsReferencesUntilItIsClosed(t *testing.T) {
	url := func() string {
		r := check.Must(NewRegistry(Options{}))
		return "http://" + check.Must(r.StartExporter("127.0.0.1:0", ExporterOptions{Token: "secret"})).Address() + "/metrics"
	}()
	runtime.GC()
	runtime.GC()
	check.Equal(t, []int{status(url, "secret"), status(url, "wrong")}, []int{200, 401})

	r := open(t, Options{})
	first := check.Must(r.StartExporter("127.0.0.1:0", ExporterOptions{}))
	check.Fails(t, errorOf(r.StartExporter(first.Address(), ExporterOptions{})), ErrSystem, first.Address())
	check.OK(errors.Join(first.Close(), first.Close()))
	second := check.Must(r.StartExporter(first.Address(), ExporterOptions{PublicIDs: true}))
	check.Equal(t, second.Port(), first.Port())
	check.OK(second.Close())
}

func TestTheHandlerKeepsAMiddlewaresVary(t *testing.T) {
	reply := httptest.NewRecorder()
	reply.Header().Set("Vary", "Origin")
	open(t, Options{}).ServeHTTP(reply, httptest.NewRequest("GET", "/metrics", nil))
	check.Contains(t, strings.Join(reply.Header().Values("Vary"), ", "), "Origin, Accept")
}

func TestVisitGivesSamplesToKeep(t *testing.T) {
	r := open(t, Options{})
	const awkward = "\"\\\n\t🙂"
	family := check.Must(r.DeclareFamily(FamilyOptions{Kind: KindHistogram, Name: "size", Help: "Sizes.", Unit: "bytes",
		LabelNames: []string{"a", "b"}, Buckets: []uint64{5, 9}}))
	check.Must(family.OpenHistogram(awkward, "")).Record(7)
	var kept []Sample
	check.OK(r.Visit(ViewNative, func(sample Sample) error {
		if strings.Contains(sample.Name, "size") {
			kept = append(kept, sample)
		}
		return nil
	}))
	r.Close()
	check.Equal(t, kept, []Sample{{KindHistogram, "sched_size_bytes", "Sizes.", "bytes",
		[]Label{{"a", awkward}, {"b", ""}}, 7, 1, []Bucket{{5, 0}, {9, 1}}}})
}
