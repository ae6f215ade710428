package web

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/placement"
	"github.com/slipway/slipway/internal/placement/report"
)

const maxCommandSize = 1 << 20

// carryOut decodes a request's body, and calls do, which returns what it has done. That goes on even if the browser leaves.
func carryOut[T any](s *server, w http.ResponseWriter, r request, do func(context.Context, Commands, T) (string, error)) error {
	var body T
	decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxCommandSize))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&body); err != nil {
		return errkind.BadInput.Errorf("reading the command: %w", err)
	}
	tenant := r.key().Namespace
	done, err := do(context.WithoutCancel(r.Context()), r.user.In(tenant), body)
	switch {
	case err == nil:
		s.Accepted(r.user.Name, tenant, done)
		w.WriteHeader(http.StatusNoContent)
	case errors.As(err, new(net.Error)), errors.As(err, new(apierrors.APIStatus)), errkind.Of(err) == errkind.BadInput:
	default: // The placement is not in the state for it.
		err = &refusal{http.StatusConflict, err.Error()}
	}
	return err
}

func (s *server) command(w http.ResponseWriter, r request) error {
	name := r.key().Name
	return carryOut(s, w, r, func(ctx context.Context, tenant Commands, command placement.Command) (string, error) {
		return fmt.Sprintf("%s for release %d of %s", command.Verb, command.Release.Number, name), tenant.Do(ctx, name, command)
	})
}

// newFreeze is what a person fills in.
type newFreeze struct {
	Until    time.Time `json:"until"`
	Reason   string    `json:"reason"`
	Selector string    `json:"selector"`
}

// freeze makes up the name, so that it cannot replace someone else's Freeze.
func (s *server) freeze(w http.ResponseWriter, r request) error {
	return carryOut(s, w, r, func(ctx context.Context, tenant Commands, form newFreeze) (_ string, err error) {
		now, spec := time.Now(), v1alpha1.FreezeSpec{Until: metav1.NewTime(form.Until), Reason: strings.TrimSpace(form.Reason)}
		switch {
		case spec.Reason == "":
			err = errors.New("give a reason")
		case !form.Until.After(now):
			err = errors.New("the end of the Freeze has passed")
		case strings.TrimSpace(form.Selector) != "":
			spec.ClusterSelector, err = placement.ParseSelector(form.Selector)
		}
		if err != nil {
			return "", errkind.BadInput.Wrap(err)
		}
		name := fmt.Sprintf("%s-%.6s", now.UTC().Format(time.DateOnly), strings.ToLower(rand.Text()))
		_, err = tenant.Freeze(ctx, name, spec, now)
		return "Freeze " + name, err
	})
}

func (s *server) unfreeze(w http.ResponseWriter, r request) error {
	return carryOut(s, w, r, func(ctx context.Context, tenant Commands, seen report.Freeze) (string, error) {
		return "the end of Freeze " + seen.Name, tenant.EndFreeze(ctx, seen)
	})
}
