// Package plan decides what becomes of a DiffRequest. It is pure.
package plan

import (
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/planning"
)

// Lifetime is how long a request is kept. It also ends the attempts at one that the hub never finishes.
const Lifetime = 5 * time.Minute

// Plan deletes a request that has expired, and otherwise says whether it needs an answer. request is nil if there is none.
func Plan(request *v1alpha1.DiffRequest, now time.Time) (plan planning.Plan, needsAnswer bool) {
	if request == nil || request.DeletionTimestamp != nil {
		return plan, false
	}
	if expiry := request.CreationTimestamp.Add(Lifetime); now.Before(expiry) {
		plan.WakeBy(expiry)
		return plan, request.Status.Format == 0
	}
	plan.Then(planning.Action{Verb: planning.Delete, Object: request})
	return plan, false
}
