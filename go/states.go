package schedmetrics

import "schedmetrics/internal/abi"

// A State is a state of a resource set, a task or an application. Declared ones belong to their registry.
type State uint32

// NoState is either end of a move that has only one.
const NoState State = abi.NO_STATE

// The resource sets of usage, which are summed upward.
const (
	Allocated          State = abi.ALLOCATED
	Pending            State = abi.PENDING
	Preempting         State = abi.PREEMPTING
	Reserved           State = abi.RESERVED
	RevocableAllocated State = abi.REVOCABLE_ALLOCATED
)

// The resource sets that are a queue's own settings.
const (
	Guaranteed     State = abi.GUARANTEED
	Max            State = abi.MAX
	FairShare      State = abi.FAIR_SHARE
	Total          State = abi.TOTAL
	RevocableTotal State = abi.REVOCABLE_TOTAL
)

// The built-in states of a task. It waits, then holds, and the rest are endings.
const (
	TaskPending  State = abi.TASK_PENDING
	TaskRunning  State = abi.TASK_RUNNING
	TaskFinished State = abi.TASK_FINISHED
	TaskFailed   State = abi.TASK_FAILED
	TaskKilled   State = abi.TASK_KILLED
	TaskEvicted  State = abi.TASK_EVICTED
	TaskLost     State = abi.TASK_LOST
)

// The built-in states of an application. It waits, then holds, and the rest are endings.
const (
	AppPending   State = abi.APP_PENDING
	AppRunning   State = abi.APP_RUNNING
	AppCompleted State = abi.APP_COMPLETED
	AppFailed    State = abi.APP_FAILED
	AppKilled    State = abi.APP_KILLED
	AppRejected  State = abi.APP_REJECTED
)

// A StateKind is what a state is a state of. Each kind has its own names, at most 256.
type StateKind uint32

// The kinds of state.
const (
	StateOfResources StateKind = abi.STATE_OF_RESOURCES
	StateOfTask      StateKind = abi.STATE_OF_TASK
	StateOfApp       StateKind = abi.STATE_OF_APP
)

// A Phase is what a state means to the library.
type Phase uint32

// The phases.
const (
	PhaseWaiting Phase = abi.PHASE_WAITING // a task's resources count as pending, and its wait runs
	PhaseHolding Phase = abi.PHASE_HOLDING // a task's resources count as allocated
	PhasePaused  Phase = abi.PHASE_PAUSED  // a task is live, but its resources do not count
	PhaseEnded   Phase = abi.PHASE_ENDED   // the task or application is counted and forgotten
	PhaseUsage   Phase = abi.PHASE_USAGE   // a resource set that is summed upward
	PhaseSetting Phase = abi.PHASE_SETTING // a resource set that is the queue's own
)

// DeclareState declares a state, or gives the one that already has this name and phase.
func (r *Registry) DeclareState(kind StateKind, name string, phase Phase) (State, error) {
	var c call
	var state uint32
	status := abi.DeclareState(r.c(), uint32(kind), lend(name), uint32(phase), &state, c.begin())
	return State(state), c.end(status, r)
}

// FindState finds a state by name: a built-in one, a view's, or the host's.
func (r *Registry) FindState(kind StateKind, name string) (State, Phase, error) {
	var c call
	var state uint32
	var phase uint32
	status := abi.FindState(r.c(), uint32(kind), lend(name), &state, &phase, c.begin())
	return State(state), Phase(phase), c.end(status, r)
}
