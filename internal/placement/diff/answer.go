package diff

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/phrase"
	"github.com/slipway/slipway/internal/placement/change"
	"github.com/slipway/slipway/internal/placement/report"
)

const (
	// Format is the version of the answers that are written.
	Format = 1
	// Timeout bounds the hub's work on one answer.
	Timeout = 2 * time.Minute
	// maxResult keeps a DiffRequest, in which the result is base64, under 1 MiB.
	maxResult = 700 << 10
)

var errTooLarge = errors.New("the list of changes is too large for the hub's answer; name one stage, or a nearer release")

// Answer is the hub's answer to a request. hub must not be cached.
func Answer(ctx context.Context, hub client.Reader, request *v1alpha1.DiffRequest) v1alpha1.DiffRequestStatus {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	result, err := compareOnHub(ctx, hub, request)
	status := v1alpha1.DiffRequestStatus{Format: Format, Result: result}
	// Most errors are not passed on. They name a chunk by its hash, against which a Secret's value could be guessed.
	switch {
	case err == nil:
	case errkind.Of(err) == errkind.BadInput, errors.Is(err, errTooLarge):
		status.Failure = phrase.Shorten(err.Error(), 1000)
	case ctx.Err() != nil:
		status.Failure = fmt.Sprintf("the comparison took over %.0f minutes", Timeout.Minutes())
	case apierrors.IsNotFound(err), errors.Is(err, content.ErrInvalid):
		status.Failure = "the stored manifests of a release are missing, or cannot be read"
	default:
		log.FromContext(ctx).Error(err, "Cannot compare releases")
		status.Failure = "an error occurred, which is in the hub's log"
	}
	return status
}

func compareOnHub(ctx context.Context, hub client.Reader, request *v1alpha1.DiffRequest) ([]byte, error) {
	snapshot, err := report.Read(ctx, hub, client.ObjectKey{Namespace: request.Namespace, Name: request.Spec.Placement}, true)
	if err != nil {
		return nil, err
	}
	c, err := newComparison(change.NewStoredOnHub(hub, request.Namespace), snapshot, request.Spec)
	if err == nil {
		err = c.addClusters(ctx)
	}
	if err != nil {
		return nil, err
	}
	for size := 8 << 20; size >= 1<<10; size /= 2 {
		if result, err := c.encode(); err != nil || len(result) <= maxResult {
			return result, err
		}
		c.changes.Shorten(size)
	}
	return nil, errTooLarge
}

func (c *comparison) encode() ([]byte, error) {
	result, err := c.result()
	if err != nil {
		return nil, err
	}
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	if err := errors.Join(json.NewEncoder(writer).Encode(result), writer.Close()); err != nil {
		return nil, fmt.Errorf("encoding the diff: %w", err)
	}
	return compressed.Bytes(), nil
}

// Open returns the Diff in an answer, or its failure.
func Open(answer v1alpha1.DiffRequestStatus) (result Diff, _ error) {
	if answer.Format != Format {
		return result, fmt.Errorf("the hub's answer has format %d, and this version of Slipway reads format %d; upgrade it", answer.Format, Format)
	}
	if answer.Failure != "" {
		return result, fmt.Errorf("the hub cannot compare the releases: %s", answer.Failure)
	}
	reader, err := gzip.NewReader(bytes.NewReader(answer.Result))
	if err == nil {
		err = json.NewDecoder(reader).Decode(&result)
	}
	if err != nil {
		return Diff{}, fmt.Errorf("decoding the hub's answer: %w", err)
	}
	return result, nil
}
