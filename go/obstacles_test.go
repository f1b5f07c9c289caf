package schedmetrics

import (
	"errors"
	"testing"
	"time"

	"schedmetrics/internal/check"
)

func TestObstaclesShortfallsAndWhatIsBorrowed(t *testing.T) {
	r := open(t, Options{ManualClock: true})
	gpu := check.Must(r.RegisterResource("gpu"))
	gpus := func(amount float64) []Amount { return []Amount{{gpu, amount}} }
	hog, owed, capped := check.Must(r.RegisterQueue("hog")), check.Must(r.RegisterQueue("owed")), check.Must(r.RegisterQueue("capped"))
	check.OK(errors.Join(
		r.Cluster().ReportNode(Node{ID: "n", Capacity: gpus(8), Free: gpus(0)}),
		hog.SetResource(Guaranteed, gpu, 2), hog.ReportTask(Task{ID: "holds", State: TaskRunning, Resources: gpus(8)}),
		owed.SetResource(Guaranteed, gpu, 4), owed.SetResource(FairShare, gpu, 5),
		owed.ReportTask(Task{ID: "starves", State: TaskPending, Resources: gpus(3), Count: 2}),
		owed.ReportTask(Task{ID: "vast", State: TaskPending, Resources: gpus(12)}),
		capped.SetResource(Max, gpu, 1), capped.ReportTask(Task{ID: "limited", State: TaskPending, Resources: gpus(2)}),
		r.SetTime(time.Unix(10, 0))))

	starves, limited, vast := check.Must(r.ReadTask("starves")), check.Must(r.ReadTask("limited")), check.Must(r.ReadTask("vast"))
	check.Equal(t, []Obstacle{starves.Obstacle, limited.Obstacle, vast.Obstacle, check.Must(r.ReadTask("holds")).Obstacle},
		[]Obstacle{ObstacleFull, ObstacleLimit, ObstacleTooLarge, NotWaiting})
	check.Equal(t, []bool{starves.Starves, starves.Limited, limited.Starves, limited.Limited}, []bool{true, false, false, true})
	check.Equal(t, []string{starves.StarvedQueue, limited.LimitingQueue, vast.ObstacleName}, []string{"owed", "capped", "too_large"})
	check.Contains(t, vast.Explanation, "12", "8")

	check.Equal(t, check.Must(r.Cluster().ReadObstacle(Subtree, ObstacleFull)), Waiting{Tasks: 2, Seconds: 20})
	check.Equal(t, check.Must(owed.ReadBalance(gpu)), Balance{GuaranteedShortfall: 4, FairShareShortfall: 5})
	check.Equal(t, check.Must(hog.ReadBalance(gpu)), Balance{Borrowed: 6})
	check.Equal(t, check.Must(owed.ReadStarvedWait()), 10)
}
