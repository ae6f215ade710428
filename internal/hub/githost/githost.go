// Package githost posts commit statuses to GitHub, GitLab and Gitea.
//
// The address is a tenant's input. So it connects only where the tenant's Sources may, follows no redirect, and reads only a number from an answer's body.
package githost

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/retryafter"
	"github.com/slipway/slipway/internal/fetch/dial"
	"github.com/slipway/slipway/internal/hub/commitstatus/plan"
)

const (
	timeout = 10 * time.Second
	// maxRetryAfter limits how long a host can ask the hub to wait.
	maxRetryAfter = time.Hour
	maxAnswerSize = 64 << 10
)

// Request is one status, and all that is needed to post it.
type Request struct {
	// Source must have CommitStatus.
	Source v1alpha1.SourceSpec
	// AllowPrivate is the Tenant's allowPrivateSources.
	AllowPrivate bool
	// These are the data of the Secrets of commitStatus.secretRef, certSecretRef and secretRef. Only certificates are taken from the last two.
	Secret, Certificates, Credentials map[string][]byte

	SHA, Context, Description string
	State                     plan.State
	// TargetURL is what the status links to. It may be empty.
	TargetURL string
	// Tag is the one by which a range of versions chose the commit, if that is known.
	Tag string
	// Pipeline is the one in which GitLab has the status running, or zero.
	Pipeline int64
}

// Error is an answer that is not a success.
type Error struct {
	Status int
	// RetryAfter is the pause that the answer asks for, and MinDelay the one that the host's documents do.
	RetryAfter, MinDelay time.Duration
}

func (e *Error) Error() string {
	var advice string
	switch {
	case e.RetryAfter > 0:
		advice = "; it asks for a pause of " + e.RetryAfter.String()
	case e.Status/100 == 3:
		advice = "; redirects are not followed, so correct the Source's URL or commitStatus.address"
	case e.Status == http.StatusUnauthorized, e.Status == http.StatusForbidden:
		advice = "; check that the token is valid, and may set commit statuses"
	case e.IsRefusal():
		advice = "; check the provider and address, and that the token can see the repository and the commit"
	}
	return fmt.Sprintf("the Git host answered %d %s%s", e.Status, http.StatusText(e.Status), advice)
}

// IsRefusal reports whether the host may object to this status only, such as for a commit that a force-push has removed.
func (e *Error) IsRefusal() bool {
	return e.Status == http.StatusBadRequest || e.Status == http.StatusNotFound || e.Status == http.StatusUnprocessableEntity
}

// Client is also the collector of its own metrics.
type Client struct {
	prometheus.Collector
	posts *prometheus.CounterVec
}

// New makes a Client.
func New() *Client {
	posts := prometheus.NewCounterVec(prometheus.CounterOpts{Name: "slipway_commit_statuses_total", Help: "Attempts to post a commit status."}, []string{"result"})
	posts.WithLabelValues("posted")
	posts.WithLabelValues("failed")
	return &Client{Collector: posts, posts: posts}
}

// Post makes one attempt. If the host answers with anything but a success, the error is an *Error.
// It returns the pipeline in which GitLab has filed the status, and zero for other hosts.
func (c *Client) Post(ctx context.Context, status Request) (pipeline int64, err error) {
	pipeline, err = post(ctx, status)
	if answer, ok := errors.AsType[*Error](err); ok && answer.Status == http.StatusNotFound && status.Pipeline != 0 {
		status.Pipeline = 0 // Someone has deleted it.
		pipeline, err = post(ctx, status)
	}
	if err != nil {
		c.posts.WithLabelValues("failed").Inc()
		return 0, err
	}
	c.posts.WithLabelValues("posted").Inc()
	return pipeline, nil
}

func post(ctx context.Context, status Request) (pipeline int64, _ error) {
	request, err := newRequest(ctx, status)
	if err != nil {
		return 0, err
	}
	config, err := dial.TLSConfig(status.Certificates, status.Credentials)
	if err != nil {
		return 0, fmt.Errorf("reading the Source's certificates: %w", err)
	}
	// A connection is never shared, since another tenant's may have been allowed what this one is not.
	transport := dial.Transport(status.AllowPrivate, config)
	transport.DisableKeepAlives = true
	client := http.Client{Transport: transport, Timeout: timeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close() //nolint:errcheck // It is only read.
	switch provider := status.Source.CommitStatus.Provider; {
	case response.StatusCode/100 == 2 && provider == v1alpha1.ProviderGitLab:
		var answer struct {
			Pipeline int64 `json:"pipeline_id"`
		}
		_ = json.NewDecoder(io.LimitReader(response.Body, maxAnswerSize)).Decode(&answer) // The status is posted all the same.
		return answer.Pipeline, nil
	case response.StatusCode/100 == 2:
		return 0, nil
	case response.StatusCode == http.StatusBadRequest && provider == v1alpha1.ProviderGitLab && status.State == plan.Pending:
		return status.Pipeline, nil // GitLab refuses to start a status that is running already, as after a lost answer.
	case provider == v1alpha1.ProviderGitHub && (response.StatusCode == http.StatusForbidden || response.StatusCode == http.StatusTooManyRequests):
		// Its secondary rate limits may send no header. It then wants a minute's pause, and may ban a client that goes on.
		return 0, &Error{Status: response.StatusCode, RetryAfter: retryAfter(response.Header, time.Now()), MinDelay: time.Minute}
	}
	return 0, &Error{Status: response.StatusCode, RetryAfter: retryAfter(response.Header, time.Now())}
}

// body has the fields of all three APIs. GitLab takes context as another word for its name.
type body struct {
	State       string `json:"state"`
	Context     string `json:"context"`
	Description string `json:"description"`
	TargetURL   string `json:"target_url,omitempty"`
	// Ref is for GitLab, which otherwise files the status under any branch that has the commit.
	Ref string `json:"ref,omitempty"`
	// Pipeline is for GitLab, which otherwise takes the commit's newest pipeline, and leaves the status running in an older one.
	Pipeline int64 `json:"pipeline_id,omitempty"`
}

func newRequest(ctx context.Context, status Request) (*http.Request, error) {
	settings := status.Source.CommitStatus
	token := string(bytes.TrimSpace(status.Secret["token"]))
	if token == "" {
		return nil, fmt.Errorf("the Secret %s is missing, or has no key token", settings.SecretRef.Name)
	}
	address, err := statusURL(status.Source, status.SHA)
	if err != nil {
		return nil, err
	}
	if !strings.HasPrefix(address, "https://") && !status.Source.Insecure {
		return nil, errors.New("an address without HTTPS needs insecure: true")
	}
	states := map[plan.State]string{plan.Pending: "pending", plan.Success: "success", plan.Failure: "failure"}
	fields := body{Context: status.Context, Description: status.Description, TargetURL: status.TargetURL}
	header := http.Header{"Content-Type": {"application/json"}, "User-Agent": {"slipway"}}
	switch settings.Provider {
	case v1alpha1.ProviderGitHub:
		states[plan.Canceled] = "error"
		header.Set("Authorization", "Bearer "+token)
		header.Set("Accept", "application/vnd.github+json")
	case v1alpha1.ProviderGitea:
		states[plan.Canceled] = "warning"
		header.Set("Authorization", "token "+token)
	case v1alpha1.ProviderGitLab:
		states[plan.Pending], states[plan.Failure], states[plan.Canceled] = "running", "failed", "canceled"
		header.Set("Private-Token", token)
		if fields.Pipeline = status.Pipeline; status.Pipeline == 0 {
			fields.Ref = cmp.Or(status.Source.Git.Ref.Branch, status.Source.Git.Ref.Tag, status.Tag)
		}
	}
	fields.State = states[status.State]
	text, _ := json.Marshal(fields) // It has only strings.
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(text))
	if err != nil {
		return nil, fmt.Errorf("addressing the Git host: %w", err)
	}
	request.Header = header
	return request, nil
}

// retryAfter reads Retry-After, or else when GitHub's exhausted rate limit is reset.
func retryAfter(header http.Header, now time.Time) time.Duration {
	delay := retryafter.Delay(header.Get("Retry-After"), now)
	if reset, err := strconv.ParseInt(header.Get("X-Ratelimit-Reset"), 10, 64); delay == 0 && err == nil && header.Get("X-Ratelimit-Remaining") == "0" {
		delay = time.Unix(reset, 0).Sub(now).Round(time.Second)
	}
	return max(0, min(delay, maxRetryAfter))
}
