package schedmetrics

import "schedmetrics/internal/abi"

// An Obstacle is what the library finds in the way of a waiting task. A [Cause] is what the host says.
type Obstacle uint32

// NotWaiting is the obstacle of a task that holds or is paused.
const NotWaiting Obstacle = abi.NOT_WAITING

// A waiting task has the first of these that applies.
const (
	ObstacleBarred     Obstacle = abi.OBSTACLE_BARRED     // it has a limited cause, other than its queue's limit
	ObstacleTooLarge   Obstacle = abi.OBSTACLE_TOO_LARGE  // it would not fit if all nodes were empty
	ObstacleLimit      Obstacle = abi.OBSTACLE_LIMIT      // the max of its queue, or of an ancestor, has no room for it
	ObstacleFull       Obstacle = abi.OBSTACLE_FULL       // too little of some type is free
	ObstacleFragmented Obstacle = abi.OBSTACLE_FRAGMENTED // enough is free, but not on one node
	ObstaclePlacement  Obstacle = abi.OBSTACLE_PLACEMENT  // there is room, but not where it may run
	ObstacleNone       Obstacle = abi.OBSTACLE_NONE       // nothing known stands in its way
)

// ReadObstacle reads the tasks that have one obstacle.
func (q *Queue) ReadObstacle(scope Scope, obstacle Obstacle) (Waiting, error) {
	var c readCall
	var read abi.Waiting
	status := abi.ReadObstacle(q.c(), uint32(scope), uint32(obstacle), &read, c.begin())
	return Waiting(read), c.end(status, q)
}

// A Balance is what a queue is owed of one type, and what it has borrowed.
type Balance struct {
	GuaranteedShortfall float64 // how much more it would hold if its guarantee were kept
	FairShareShortfall  float64 // likewise, for its fair share
	Borrowed            float64 // what it holds beyond what guarantees cover
}

// ReadBalance reads the queue's balance in one type.
func (q *Queue) ReadBalance(resource Resource) (Balance, error) {
	var c readCall
	var read abi.Balance
	status := abi.ReadBalance(q.c(), uint32(resource), &read, c.begin())
	return Balance(read), c.end(status, q)
}

// ReadStarvedWait reads, in seconds, the longest wait among the tasks that starve the queue, or 0.
func (q *Queue) ReadStarvedWait() (float64, error) {
	var c readCall
	var seconds float64
	status := abi.ReadStarvedWait(q.c(), &seconds, c.begin())
	return seconds, c.end(status, q)
}
