package sim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/sim/engine"
	"github.com/slipway/slipway/internal/sim/store"
)

// commit is one change to a store, and where it came from.
type commit struct {
	engine.Call
	store.Change
	site *site
	// by is nil unless Slipway made it.
	by *program
}

// rule is an invariant. It checks each commit of one role, after the store has changed and before the history has.
type rule struct {
	name  string
	of    role
	check func(*fleet, commit) error
}

func rules() []rule {
	return slices.Concat([]rule{
		{"a change of content makes the next release", hubRole, (*fleet).checkNumbering},
		{"a Work has its release's content", hubRole, (*fleet).checkPinning},
		{"only current verdicts count, and every one does", hubRole, (*fleet).checkVerdictsCounted},
		{"a stage is passed on fresh evidence", hubRole, (*fleet).checkEvidence},
		{"a Blocked release goes nowhere", hubRole, (*fleet).checkBlocked},
		{"no cluster gets a release that an earlier stage has not passed", hubRole, (*fleet).checkEarlierStagesPassed},
		{"stages go in order", hubRole, (*fleet).checkStageOrder},
		{"a stage keeps to its concurrency", hubRole, (*fleet).checkConcurrency},
		{"a stage soaks", hubRole, (*fleet).checkSoak},
		{"the stable release is the last that succeeded", hubRole, (*fleet).checkStable},
		{"clusters roll back to their stage's last good release", hubRole, (*fleet).checkRollbackTarget},
		{"after RolledBack the stable version is available", hubRole, (*fleet).checkRolledBack},
		{"a rejected release stays rejected", hubRole, (*fleet).checkPhase},
		{"only an explicit removal deletes", hubRole, (*fleet).checkRemovalRequested},
		{"named content is kept", hubRole, (*fleet).checkCollection},
		{"the hub writes only what is the hub's", hubRole, (*fleet).checkHubWriter},
		{"a status says why", hubRole, (*fleet).checkConditions},
		{"a choice keeps to its policy", hubRole, (*fleet).checkChoice},
		{"a chosen cluster stays chosen", hubRole, (*fleet).checkStaysChosen},
		{"all is rendered before a release is made", hubRole, (*fleet).checkRendering},
		{"a stage starts only when its gates are open", hubRole, (*fleet).checkGates},
		{"a cluster is emptied within the budgets", hubRole, (*fleet).checkEmptying},
		{"releases with the same stages share a queue", hubRole, (*fleet).checkQueueJoined},
		{"a stage has one release at a time", hubRole, (*fleet).checkStageIsFree},
		{"a queued release is superseded only as documented", hubRole, (*fleet).checkSuperseded},
		{"no cluster starts outside its window", hubRole, (*fleet).checkWindow},
		{"no cluster starts in a Freeze", hubRole, (*fleet).checkFreezes},
		{"no cluster starts before its dependencies are healthy", hubRole, (*fleet).checkDependencies},
		{"dependents are removed first", hubRole, (*fleet).checkDependentsGone},
		{"clusters that come later keep to maxConcurrency", hubRole, (*fleet).checkLateConcurrency},
		{"records are true, and are kept", hubRole, (*fleet).checkRecords},

		{"a status says why", agentRole, (*fleet).checkConditions},
		{"an agent writes only what is an agent's", agentRole, (*fleet).checkAgentWriter},
		{"a verdict is true", agentRole, (*fleet).checkVerdict},
		{"an object is listed before it is written", agentRole, (*fleet).checkListedFirst},
		{"an object is listed until it is gone", agentRole, (*fleet).checkListedLast},
		{"an agent never follows an older sequence", agentRole, (*fleet).checkSequence},
		{"a paused Inventory stops the agent", agentRole, (*fleet).checkPause},
		{"an agent takes nothing that is another's", agentRole, (*fleet).checkOwnership},
		{"only what left the release is deleted", agentRole, (*fleet).checkDeletion},
		{"only a stuck pod is deleted", agentRole, (*fleet).checkPodDeletion},
		{"a Job runs once", agentRole, (*fleet).checkJobRun},
		{"a cancelled removal deletes nothing", agentRole, (*fleet).checkRemovalIsCurrent},
		{"hooks run once, in their turn, and not in a rollback", agentRole, (*fleet).checkHooks},
		{"a chart's hooks run once, and in order", agentRole, (*fleet).checkChartHooks},
		{"a chart is rendered once for each attempt", agentRole, (*fleet).checkRenderedOnce},
		{"a report changes nothing, and an edit that is to be left stays", agentRole, (*fleet).checkOptions},

		{"a status says why", gatewayRole, (*fleet).checkConditions},
		{"no binding is made twice", gatewayRole, (*fleet).checkNoDuplicate},
		{"a binding that is wanted, or a user's, stays", gatewayRole, (*fleet).checkBindingKept},
		{"a plugin in use is held", gatewayRole, (*fleet).checkPluginHeld},
		{"an address stays while its Gateway does", addressRole, (*fleet).checkAddressKept},
	}, analysisRules(), rolloutRules(), workloadRules(), evidenceRules(), sourceRules())
}

func (f *fleet) onWrite(call engine.Call, answer store.Answer) {
	if call.Kind.Kind == "Lease" {
		return
	}
	if answer.Change != nil {
		f.learnContent(answer.Change)
	}
	f.traceWrite(call, answer)
	by := f.programOf(call)
	// Once a clock has jumped, any reconcile may find the collector's work due before its timer does.
	if answer.Err == nil && by != nil && (call.Kind.Kind != "Secret" || f.history.of(by).clockSetAt.IsZero()) {
		f.history.acceptedWrites++
	}
	if answer.Change == nil {
		return
	}
	c := commit{call, *answer.Change, f.site(call.Cluster.Name), by}
	for _, rule := range rules() {
		if by == nil || rule.of != by.role {
			continue
		}
		if err := rule.check(f, c); err != nil {
			f.Fail(fmt.Errorf("%s broke the rule that %s: %w", by.Name, rule.name, err))
			break // Later rules assume that earlier ones hold.
		}
	}
	f.remember(c)
	c.rememberHook()
	c.rememberRun()
	c.forgetUnhealthyRenders()
}

// isFromSecondWriter reports whether the write arrived after its sender timed out, or comes from a replaced leader.
func (c commit) isFromSecondWriter() bool { return c.Late || c.Process != c.by.process }

// hadSecondWriter reports whether the program had a second writer during this reconcile. No precondition spans two
// objects, so a rule that ties a write to another object's current state cannot hold then. The checks at rest still apply.
func (f *fleet) hadSecondWriter(c commit) bool {
	return c.isFromSecondWriter() || f.history.of(c.by).secondWriterAt >= c.Began
}

func (f *fleet) checkHubWriter(c commit) error {
	switch kind := c.Kind.Kind; {
	case kind == "Work" && c.Subresource != "":
		return errors.New("it wrote a Work's status")
	case kind == "Work" || c.Before == nil || c.After == nil || f.carriesRollbackOver(c):
	case !equality.Semantic.DeepEqual(c.Before.Object.Object["spec"], c.After.Object.Object["spec"]):
		return fmt.Errorf("it changed the spec of %s %s", kind, c.Key)
	}
	return nil
}

// carriesRollbackOver reports whether a commit only copies a person's rollback and hold to a Release:
// from the one before if this one has not begun, or from an earlier release that is in flight in a queue.
func (f *fleet) carriesRollbackOver(c commit) bool {
	before, after := store.As[v1alpha1.Release](c.Before), store.As[v1alpha1.Release](c.After)
	return before != nil && slices.ContainsFunc(everySeen[v1alpha1.Release](c), func(earlier *v1alpha1.Release) bool {
		command := earlier.Spec.Rollback
		if command == nil || placementOf(earlier) != placementOf(before) || earlier.Spec.Number >= before.Spec.Number {
			return false
		}
		isRaced := before.Status.Attempt == 0 && earlier.Spec.Number == before.Spec.Number-1 && earlier.Spec.Hold
		copied := before.Spec
		copied.Hold, copied.HoldBy = true, command.By
		copied.Rollback = &v1alpha1.RollbackCommand{Attempt: cmp.Or(before.Status.Attempt, copied.Attempt), To: command.To, By: command.By}
		return (isRaced || isQueued(earlier) && earlier.Status.Phase.InFlight()) && equality.Semantic.DeepEqual(copied, after.Spec)
	})
}

func (f *fleet) checkAgentWriter(c commit) error {
	if c.site == f.hub && (c.Kind.Kind != "Work" || c.Subresource != "status" || c.Key.Namespace != v1alpha1.MemberNamespace(c.by.site.Name)) {
		return fmt.Errorf("it wrote %s %s on the hub", c.Kind.Kind, c.Key)
	}
	return nil
}

func (f *fleet) checkConditions(c commit) error {
	kindsWithConditions := []string{"MemberCluster", "Tenant", "Placement", "Release", "Work", "Rollout", "AnalysisRun", "GatewayPlugin", "Source"}
	if c.Subresource != "status" || !slices.Contains(kindsWithConditions, c.Kind.Kind) {
		return nil
	}
	var observation v1alpha1.Observation
	status, _ := c.After.Object.Object["status"].(map[string]any)
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(status, &observation); err != nil {
		return fmt.Errorf("reading its conditions: %w", err)
	}
	ready, trueConditions := observation.Ready(), 0
	for _, kind := range []string{v1alpha1.ConditionReady, v1alpha1.ConditionReconciling, v1alpha1.ConditionStalled} {
		if meta.IsStatusConditionPresentAndEqual(observation.Conditions, kind, metav1.ConditionTrue) {
			trueConditions++
		}
	}
	switch generation := c.After.Object.GetGeneration(); {
	case observation.ObservedGeneration != generation || ready.ObservedGeneration != generation:
		return fmt.Errorf("it reports generation %d, and the object has %d", observation.ObservedGeneration, generation)
	case ready.Reason == "" || ready.Message == "" || trueConditions != 1:
		return fmt.Errorf("its conditions are %v", observation.Conditions)
	}
	return nil
}
