package plan_test

import (
	"fmt"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/work/plan"
	"github.com/slipway/slipway/internal/verify"
)

func repairOf(name string, at time.Time) v1alpha1.Repair {
	return v1alpha1.Repair{ObjectReference: v1alpha1.ObjectReference{Kind: "ConfigMap", Name: name}, Path: "/data/colour", Time: metav1.NewTime(at)}
}

func TestTheListOfRepairsIsBoundedAndChangesOnceAMinuteInAFight(t *testing.T) {
	start := time.Unix(0, 0)
	var listed []v1alpha1.Repair
	times := map[int64]bool{}
	for second := range 180 {
		listed = plan.WithRepairs(listed, repairOf("fought", start.Add(time.Duration(second)*time.Second)))
		times[listed[0].Time.Unix()] = true
	}
	verify.Equal(t, "the times that were listed", times, map[int64]bool{0: true, 60: true, 120: true})
	verify.Equal(t, "entries for one object", len(listed), 1)

	for i := range 100 {
		listed = plan.WithRepairs(listed, repairOf(fmt.Sprint(i), start.Add(time.Duration(i)*time.Hour)))
	}
	verify.Equal(t, "the list", fmt.Sprint(len(listed), " from ", listed[0].Name, " to ", listed[len(listed)-1].Name), "10 from 99 to 90")
}

func TestRepairsWaitForTheHubAndOnlyAReleaseDropsThem(t *testing.T) {
	w := newWorld()
	repairs := []v1alpha1.Repair{repairOf("settings", w.now)}
	contact := w.ContactSince
	w.Unreported, w.ContactSince = repairs, time.Time{}
	away := w.plan().Conclusion
	if len(away.Status.Repairs) > 0 || len(away.Unreported) != 1 || away.Wake.IsZero() {
		t.Errorf("while the hub is away, want the repair kept and a timer, got %+v", away)
	}

	w.ContactSince = contact
	back := w.plan().Conclusion
	verify.Equal(t, "the repairs once the hub is back", back.Status.Repairs, repairs)
	verify.Equal(t, "what is left to report", back.Unreported, nil)

	w.Work.Status, w.Unreported, w.now = back.Status, nil, w.now.Add(48*time.Hour)
	rest := w.plan().Conclusion
	verify.Equal(t, "the status two days later", rest.Status, back.Status)
	verify.Equal(t, "the timer", rest.Wake, time.Time{})

	w.Work.Spec.Release.Number++
	verify.Equal(t, "repairs after the next release", len(w.plan().Conclusion.Status.Repairs), 0)
}
