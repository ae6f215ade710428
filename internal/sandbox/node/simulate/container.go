package simulate

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
)

const (
	// The kubelet's back-off starts at ten seconds. A shorter one lets a Job
	// reach its backoffLimit while somebody is still watching.
	firstBackoff = time.Second
	maxBackoff   = 5 * time.Minute

	// exitTerminated is the exit code of a process ended by SIGTERM.
	exitTerminated = 143
)

// each advances the status of every container from where it was last seen.
func (p *planner) each(specs []corev1.Container, last []corev1.ContainerStatus,
	advance func(corev1.Container, *corev1.ContainerStatus),
) []corev1.ContainerStatus {
	var statuses []corev1.ContainerStatus
	for _, spec := range specs {
		c := corev1.ContainerStatus{Name: spec.Name}
		if i := slices.IndexFunc(last, func(c corev1.ContainerStatus) bool { return c.Name == spec.Name }); i >= 0 {
			c = last[i]
		}
		c.Image, c.ImageID = spec.Image, "simulated://"+spec.Image
		c.ContainerID = fmt.Sprintf("simulated://%s/%s", p.pod.UID, spec.Name)
		advance(spec, &c)
		c.Started = new(c.State.Running != nil)
		statuses = append(statuses, c)
	}
	return statuses
}

// main advances one of the containers that follow the script.
func (p *planner) main(_ corev1.Container, c *corev1.ContainerStatus) {
	c.Ready = false
	switch {
	case c.State.Terminated != nil:
		return
	case p.pod.DeletionTimestamp != nil:
		p.end(c, exitTerminated)
		return
	case p.invalid != nil:
		c.State = waiting("CreateContainerConfigError", p.invalid.Error())
		return
	}

	if crash := c.LastTerminationState.Terminated; c.State.Running == nil && crash != nil {
		// A mended annotation takes effect at once.
		if p.script.exits && !p.reached(crash.FinishedAt.Add(backoff(c.RestartCount))) {
			p.backOff(c)
			return
		}
		c.RestartCount++
	}
	p.start(c)
	switch {
	case p.script.neverReady, !p.reached(delayed(c.State.Running.StartedAt.Time, p.script.delay)):
	case !p.script.exits:
		c.Ready = true
	default:
		p.end(c, p.script.exitCode)
		if p.script.restarts(p.pod.Spec.RestartPolicy) {
			c.LastTerminationState = c.State
			p.backOff(c)
			p.reached(p.now.Add(backoff(c.RestartCount)))
		}
	}
}

// init advances an init container, which succeeds at once, or a sidecar, which
// is ready for as long as the pod lives.
func (p *planner) init(spec corev1.Container, c *corev1.ContainerStatus, phase corev1.PodPhase) {
	if c.State.Terminated != nil {
		return
	}
	c.Ready = !sidecar(spec) || !terminal(phase)
	if sidecar(spec) && !terminal(phase) {
		p.start(c)
	} else {
		p.end(c, 0)
	}
}

func sidecar(spec corev1.Container) bool {
	return spec.RestartPolicy != nil && *spec.RestartPolicy == corev1.ContainerRestartPolicyAlways
}

func (p *planner) start(c *corev1.ContainerStatus) {
	if c.State.Running == nil {
		c.State = corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: p.now}}
	}
}

func (p *planner) end(c *corev1.ContainerStatus, code int32) {
	p.start(c)
	ended := &corev1.ContainerStateTerminated{
		ExitCode: code, Reason: "Completed", ContainerID: c.ContainerID,
		StartedAt: c.State.Running.StartedAt, FinishedAt: p.now,
	}
	if code != 0 {
		ended.Reason = "Error"
	}
	c.State = corev1.ContainerState{Terminated: ended}
}

func (p *planner) backOff(c *corev1.ContainerStatus) {
	c.State = waiting("CrashLoopBackOff", fmt.Sprintf("the simulated container exited with code %d, and restarts after %s",
		c.LastTerminationState.Terminated.ExitCode, backoff(c.RestartCount)))
}

func waiting(reason, message string) corev1.ContainerState {
	return corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}}
}

func backoff(restarts int32) time.Duration {
	return min(firstBackoff<<min(restarts, 16), maxBackoff)
}

// delayed returns a whole second by which a delay has surely passed, given that
// the stored start has lost its fraction.
func delayed(start time.Time, delay time.Duration) time.Time {
	if delay == 0 {
		return start
	}
	return start.Add(delay).Add(2*time.Second - 1).Truncate(time.Second)
}
