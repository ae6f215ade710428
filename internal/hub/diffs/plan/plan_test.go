package plan_test

import (
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/planning"
	"github.com/slipway/slipway/internal/hub/diffs/plan"
	"github.com/slipway/slipway/internal/verify"
)

func TestARequestIsAnsweredOnceAndDeletedWhenItExpires(t *testing.T) {
	created := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	expiry := created.Add(plan.Lifetime)
	for _, format := range []int32{0, 1} {
		request := &v1alpha1.DiffRequest{ObjectMeta: metav1.ObjectMeta{CreationTimestamp: metav1.NewTime(created)}, Status: v1alpha1.DiffRequestStatus{Format: format}}
		planned, needsAnswer := plan.Plan(request, created)
		verify.Equal(t, "a new request's plan", planned, planning.Plan{Wake: expiry})
		verify.Equal(t, "a new request needs an answer", needsAnswer, format == 0)

		planned, needsAnswer = plan.Plan(request, expiry)
		verify.Equal(t, "an expired request's plan", planned, planning.Plan{Steps: [][]planning.Action{{{Verb: planning.Delete, Object: request}}}})
		verify.Equal(t, "an expired request needs an answer", needsAnswer, false)
	}
}
