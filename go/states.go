package schedmetrics

// #include "shim.h"
import "C"

// A State is a state of a resource set, a task or an application. Declared ones belong to their registry.
type State uint32

// NoState is either end of a move that has only one.
const NoState State = C.SCHEDM_NO_STATE

// The resource sets of usage, which are summed upward.
const (
	Allocated          State = C.SCHEDM_ALLOCATED
	Pending            State = C.SCHEDM_PENDING
	Preempting         State = C.SCHEDM_PREEMPTING
	Reserved           State = C.SCHEDM_RESERVED
	RevocableAllocated State = C.SCHEDM_REVOCABLE_ALLOCATED
)

// The resource sets that are a queue's own settings.
const (
	Guaranteed     State = C.SCHEDM_GUARANTEED
	Max            State = C.SCHEDM_MAX
	FairShare      State = C.SCHEDM_FAIR_SHARE
	Total          State = C.SCHEDM_TOTAL
	RevocableTotal State = C.SCHEDM_REVOCABLE_TOTAL
)

// The built-in states of a task. It waits, then holds, and the rest are endings.
const (
	TaskPending  State = C.SCHEDM_TASK_PENDING
	TaskRunning  State = C.SCHEDM_TASK_RUNNING
	TaskFinished State = C.SCHEDM_TASK_FINISHED
	TaskFailed   State = C.SCHEDM_TASK_FAILED
	TaskKilled   State = C.SCHEDM_TASK_KILLED
	TaskEvicted  State = C.SCHEDM_TASK_EVICTED
	TaskLost     State = C.SCHEDM_TASK_LOST
)

// The built-in states of an application. It waits, then holds, and the rest are endings.
const (
	AppPending   State = C.SCHEDM_APP_PENDING
	AppRunning   State = C.SCHEDM_APP_RUNNING
	AppCompleted State = C.SCHEDM_APP_COMPLETED
	AppFailed    State = C.SCHEDM_APP_FAILED
	AppKilled    State = C.SCHEDM_APP_KILLED
	AppRejected  State = C.SCHEDM_APP_REJECTED
)

// A StateKind is what a state is a state of. Each kind has its own names, at most 256.
type StateKind uint32

// The kinds of state.
const (
	StateOfResources StateKind = C.SCHEDM_STATE_OF_RESOURCES
	StateOfTask      StateKind = C.SCHEDM_STATE_OF_TASK
	StateOfApp       StateKind = C.SCHEDM_STATE_OF_APP
)

// A Phase is what a state means to the library.
type Phase uint32

// The phases.
const (
	PhaseWaiting Phase = C.SCHEDM_PHASE_WAITING // a task's resources count as pending, and its wait runs
	PhaseHolding Phase = C.SCHEDM_PHASE_HOLDING // a task's resources count as allocated
	PhasePaused  Phase = C.SCHEDM_PHASE_PAUSED  // a task is live, but its resources do not count
	PhaseEnded   Phase = C.SCHEDM_PHASE_ENDED   // the task or application is counted and forgotten
	PhaseUsage   Phase = C.SCHEDM_PHASE_USAGE   // a resource set that is summed upward
	PhaseSetting Phase = C.SCHEDM_PHASE_SETTING // a resource set that is the queue's own
)

// DeclareState declares a state, or gives the one that already has this name and phase.
func (r *Registry) DeclareState(kind StateKind, name string, phase Phase) (State, error) {
	var c call
	var state C.schedm_state_t
	status := C.schedm_declare_state(r.c(), C.schedm_state_kind_t(kind), lend(name), C.schedm_phase_t(phase), &state, &c.error)
	return State(state), c.end(status, r)
}

// FindState finds a state by name: a built-in one, a view's, or the host's.
func (r *Registry) FindState(kind StateKind, name string) (State, Phase, error) {
	var c call
	var state C.schedm_state_t
	var phase C.schedm_phase_t
	status := C.schedm_find_state(r.c(), C.schedm_state_kind_t(kind), lend(name), &state, &phase, &c.error)
	return State(state), Phase(phase), c.end(status, r)
}
