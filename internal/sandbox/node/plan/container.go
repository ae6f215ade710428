package plan

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/slipway/slipway/internal/sandbox/node/lifecycle"
)

// Reasons for which a container waits.
const (
	ReasonBackOff     = "CrashLoopBackOff"
	ReasonBadConfig   = "CreateContainerConfigError"
	ReasonCannotStart = "CreateContainerError"

	reasonCreating     = "ContainerCreating"
	reasonInitializing = "PodInitializing"
)

const (
	// The kubelet's back-off starts at ten seconds. A shorter one lets a Job
	// reach its backoffLimit while somebody is still watching.
	firstBackoff = time.Second
	maxBackoff   = 5 * time.Minute
)

type role int

const (
	mainContainer role = iota
	initContainer
	sidecar
)

// container joins a container's spec to its place in the planned status.
type container struct {
	*corev1.ContainerStatus
	spec *corev1.Container
	role role
	// process says what its next run is to be; the present one may be the other kind.
	process bool
}

// containers gives each container a status, and lists them in the order in which they start.
func (p *planner) containers() []container {
	var all []container
	add := func(specs []corev1.Container, last []corev1.ContainerStatus, init bool) []corev1.ContainerStatus {
		statuses := slices.Grow([]corev1.ContainerStatus(nil), len(specs))[:len(specs)]
		for i := range specs {
			c := container{ContainerStatus: &statuses[i], spec: &specs[i], process: isProcess(p.Pod, p.Programs, &specs[i])}
			statuses[i] = corev1.ContainerStatus{Name: c.spec.Name, Image: c.spec.Image, State: waiting(reasonInitializing, ""), Started: new(false)}
			if known := lifecycle.Container(last, c.Name); known != nil {
				statuses[i] = *known
			}
			switch {
			case init && lifecycle.Sidecar(c.spec):
				c.role = sidecar
			case init:
				c.role = initContainer
			}
			all = append(all, c)
		}
		return statuses
	}
	status := &p.out.Status
	status.InitContainerStatuses = add(p.Pod.Spec.InitContainers, status.InitContainerStatuses, true)
	status.ContainerStatuses = add(p.Pod.Spec.Containers, status.ContainerStatuses, false)
	return all
}

// advance takes a container as far as it can go. Blocked says that an init container before it is not done.
func (p *planner) advance(c container, blocked bool) {
	p.recordRun(c)
	// A static pod's file may come back before its mirror, which shows it ended, has gone.
	if c.State.Terminated != nil && lifecycle.Static(p.Pod) && !p.ending && p.restarts(c) {
		c.awaitRestart()
	}
	switch {
	case c.State.Terminated != nil:
	case c.runsProcess():
		p.supervise(c)
	case c.process:
		p.startProcess(c, blocked)
	case !blocked || lifecycle.Begun(*c.ContainerStatus):
		p.simulate(c)
	}
}

// windDown stops a pod's containers: the others first, then the sidecars one by
// one from the last, so that each outlives those that may need it.
func (p *planner) windDown(containers []container) {
	deadline := p.now.Add(lifecycle.GracePeriod(&p.Pod.Spec))
	overdue := false
	if marked := p.Pod.DeletionTimestamp; marked != nil {
		// The stored time has lost its fraction.
		deadline = marked.Add(time.Second)
		overdue = p.reached(deadline)
	}
	needed := slices.ContainsFunc(containers, func(c container) bool { return c.role != sidecar && c.State.Running != nil })
	for _, c := range slices.Backward(containers) {
		switch {
		case c.State.Running == nil, c.role == sidecar && needed && !overdue:
		case c.runsProcess():
			p.stop(c, deadline, "the pod is ending")
			needed = true
		default:
			p.end(c, 0)
		}
	}
}

// finish records the end of a running container.
func (c container) finish(ended *corev1.ContainerStateTerminated) {
	ended.ContainerID, ended.StartedAt = c.ContainerID, c.State.Running.StartedAt
	switch {
	case ended.Reason != "":
	case ended.ExitCode == 0:
		ended.Reason = "Completed"
	default:
		ended.Reason = "Error"
	}
	c.State, c.Started = corev1.ContainerState{Terminated: ended}, new(false)
	c.Ready = c.role == initContainer && ended.ExitCode == 0
}

// restarts reports whether a container that has finished is to run again.
func (p *planner) restarts(c container) bool {
	code := c.State.Terminated.ExitCode
	return lifecycle.Restarts(&p.Pod.Spec, c.spec, code) && (c.role != initContainer || code != 0)
}

// awaitRestart makes room for the next run of a container that has just finished.
func (c container) awaitRestart() {
	c.LastTerminationState, c.State, c.Ready = c.State, waiting(reasonCreating, ""), false
}

func waiting(reason, message string) corev1.ContainerState {
	return corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}}
}

func backoff(restarts int32) time.Duration {
	return min(firstBackoff<<min(restarts, 16), maxBackoff)
}
