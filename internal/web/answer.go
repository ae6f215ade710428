package web

import (
	"encoding/json"
	"errors"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/web/signin"
)

// refusal is an error of the dashboard's own, with its HTTP status.
type refusal struct {
	status  int
	message string
}

func (r *refusal) Error() string { return r.message }

func answer(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // The browser has gone.
}

// refuse gives a status of 500 or more only if the hub has not answered. The page then keeps what it shows, and otherwise drops it.
func refuse(w http.ResponseWriter, err error) {
	status, signIn := http.StatusBadGateway, errors.Is(err, signin.ErrSignedOut)
	switch own, isOwn := errors.AsType[*refusal](err); {
	case isOwn:
		status = own.status
	case signIn, apierrors.IsUnauthorized(err):
		status = http.StatusUnauthorized
	case apierrors.IsForbidden(err):
		status = http.StatusForbidden
	case errkind.Of(err) == errkind.BadInput, apierrors.IsInvalid(err):
		status = http.StatusBadRequest
	}
	answer(w, status, struct {
		Error string `json:"error"`
		// SignIn is set only if signing in would help. A hub that refuses the token would refuse the next one too.
		SignIn bool `json:"signIn,omitempty"`
	}{err.Error(), signIn})
}
