package schedmetrics

import (
	"time"

	"schedmetrics/internal/abi"
)

// An App is an application's report. Its fields mean what a [Task]'s do.
type App struct {
	ID       string
	State    State
	Waited   *time.Duration
	Existing bool
	Mark     Mark
}

// ReportApp is [Queue.ReportTask] for an application. Applications have ids of their own.
func (q *Queue) ReportApp(id string, state State) error {
	return q.ReportAppWith(App{ID: id, State: state})
}

// ReportAppWith is [Queue.ReportApp] with the optional fields.
func (q *Queue) ReportAppWith(app App) error { return q.app(&app, false, 0) }

// RestoreApp is [Queue.RestoreTask] for an application.
func (q *Queue) RestoreApp(id string, state State) error {
	return q.RestoreAppWith(App{ID: id, State: state}, 0)
}

// RestoreAppWith is [Queue.RestoreApp] with the optional fields, and an age.
func (q *Queue) RestoreAppWith(app App, age time.Duration) error { return q.app(&app, true, age) }

func (q *Queue) app(app *App, restore bool, age time.Duration) error {
	report := abi.App{
		Size:     abi.SizeofApp,
		Id:       lend(app.ID),
		State:    uint32(app.State),
		Flags:    bitIf(app.Waited != nil, abi.REPORT_WAITED) | bitIf(app.Existing, abi.REPORT_EXISTING),
		WaitedNs: int64(orZero(app.Waited)),
		Mark:     uint64(app.Mark),
	}
	var c call
	return c.end(abi.ShimApp(q.c(), &report, restore, int64(age), c.begin()), q)
}
