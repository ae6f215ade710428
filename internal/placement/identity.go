package placement

import (
	"context"
	"fmt"

	authenticationv1 "k8s.io/api/authentication/v1"

	"github.com/slipway/slipway/api/v1alpha1"
)

// WhoAmI asks the hub for the user's name. It is the only one that the hub lets this client record.
func (c *Client) WhoAmI(ctx context.Context) (v1alpha1.Username, error) {
	var review authenticationv1.SelfSubjectReview
	if err := c.Hub.Create(ctx, &review); err != nil {
		return "", fmt.Errorf("asking the hub who you are: %w", err)
	}
	return v1alpha1.Username(review.Status.UserInfo.Username), nil
}
