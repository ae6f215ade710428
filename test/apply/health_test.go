package apply

import (
	"testing"

	"github.com/slipway/slipway/api/v1alpha1"
)

func TestFailedJobFailsTheRelease(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	a.says(a.releaseFails(simulate(job("migrate"), "exit=3")), cluster, "Job $NS/migrate", "backoff limit")
}

func TestIgnoredObjectsDoNotCount(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	web, migrate := annotate(simulate(deployment("web"), "never-ready"), ignoreHealth), annotate(simulate(job("migrate"), "exit=3"), ignoreHealth)
	a.release(web, migrate)
	a.await(migrate, `.status.conditions[?(@.type=="Failed")].status`, "True")
	a.letAgentLook()
	a.awaitReason(1, v1alpha1.ReasonHealthy)
}

func TestCustomResourceIsJudgedByItsConditions(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	one := widget("one", "")
	a.release(widgetCRD(), one)

	a.editPart(one, "status", "status: {conditions: [{type: Ready, status: 'False', message: warming up}]}")
	a.awaitReason(1, v1alpha1.ReasonNotReady, "Widget $NS/one", "warming up")
	a.editPart(one, "status", "status: {conditions: [{type: Stalled, status: 'True', message: out of parts}]}")
	a.awaitReason(1, v1alpha1.ReasonObjectFailed, "Widget $NS/one", "out of parts")
	a.editPart(one, "status", "status: {conditions: [{type: Ready, status: 'True'}]}")
	a.awaitReason(1, v1alpha1.ReasonHealthy)
}

func TestDeploymentPastItsDeadlineFailsAndIsRolledBack(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	web := deployment("web")
	a.release(web)

	out := a.releaseFails(simulate(web, "never-ready") + "progressDeadlineSeconds: 1")
	a.says(out, "Deployment $NS/web", "past its progress deadline", "back on release 1")
	a.expect(web, ".spec.template.metadata.annotations", "")
	a.expect(web, ".status['replicas', 'availableReplicas']", "1 1")
}

func TestPlacementDeadlineNamesWhatIsNotReady(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	a.withStrategy("{progressDeadline: 1s}").releaseFails(simulate(workload("StatefulSet", "db"), "crash"))
	a.awaitReason(1, v1alpha1.ReasonProgressDeadlineExceeded, "Not healthy within 1s", "StatefulSet $NS/db")
}
