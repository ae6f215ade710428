package report

import "github.com/slipway/slipway/internal/errkind"

// Failure is why a command did not succeed.
type Failure struct {
	// Reason is Failed, BadInput, InProgress or Superseded.
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

// FailureOf is nil for nil.
func FailureOf(err error) *Failure {
	if err == nil {
		return nil
	}
	reasons := map[errkind.Kind]string{errkind.Failed: "Failed", errkind.BadInput: "BadInput", errkind.InProgress: "InProgress", errkind.Superseded: "Superseded"}
	return &Failure{reasons[errkind.Of(err)], err.Error()}
}
