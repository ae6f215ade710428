package sandbox

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	replica "github.com/slipway/slipway/internal/gateway/replica/plan"
	"github.com/slipway/slipway/internal/sandbox/folder"
)

// gatewayName is the name of each member's Gateway, and of its class.
const gatewayName = "slipway"

// startGateway applies a member's Gateway, whose port may have changed, and runs the process that serves it.
func (f *fleet) startGateway(ctx context.Context, member *cluster) error {
	gateway, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&gatewayv1.Gateway{
		TypeMeta:   metav1.TypeMeta{APIVersion: gatewayv1.GroupVersion.String(), Kind: "Gateway"},
		ObjectMeta: metav1.ObjectMeta{Namespace: v1alpha1.GatewayNamespace, Name: gatewayName},
		Spec: gatewayv1.GatewaySpec{GatewayClassName: gatewayName, Listeners: []gatewayv1.Listener{{
			Name: "http", Protocol: gatewayv1.HTTPProtocolType, Port: int32(member.GatewayPort),
			AllowedRoutes: &gatewayv1.AllowedRoutes{Namespaces: &gatewayv1.RouteNamespaces{From: new(gatewayv1.NamespacesFromAll)}},
		}}},
	})
	if err == nil {
		err = member.apply(ctx, &unstructured.Unstructured{Object: gateway})
	}
	if err != nil {
		return fmt.Errorf("%s: applying the Gateway: %w", member.Name, err)
	}
	return f.supervisor.Run(ctx, member.Name, folder.SlipwayGateway)
}

// awaitGateway only reports a Gateway that cannot be served: the rest of the member is still of use.
func (f *fleet) awaitGateway(ctx context.Context, member *cluster) error {
	var gateway gatewayv1.Gateway
	var programmed *metav1.Condition
	err := f.await(ctx, member, "the gateway", func(ctx context.Context) error {
		if err := member.gatewayIsReady(ctx); err != nil {
			return err
		}
		if err := member.client.Get(ctx, client.ObjectKey{Namespace: v1alpha1.GatewayNamespace, Name: gatewayName}, &gateway); err != nil {
			return err
		}
		if programmed = meta.FindStatusCondition(gateway.Status.Conditions, v1alpha1.ConditionProgrammed); programmed == nil || programmed.ObservedGeneration != gateway.Generation {
			return errors.New("it has not reported on the Gateway")
		}
		return nil
	})
	if err == nil && programmed.Status == metav1.ConditionFalse {
		f.report(member, "the Gateway is not served: "+programmed.Message)
	}
	return err
}

// gatewayIsReady asks the process, since a status may be from before it started.
func (c *cluster) gatewayIsReady(ctx context.Context) error {
	var lease coordinationv1.Lease
	if err := c.client.Get(ctx, client.ObjectKey{Namespace: v1alpha1.GatewayNamespace, Name: replica.LeaseName(c.Name)}, &lease); err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(lease.Annotations[v1alpha1.MetricsAnnotation], "/metrics")+"/readyz", nil)
	if err != nil {
		return err
	}
	response, err := (&http.Client{Timeout: time.Second}).Do(request)
	if err != nil {
		return err
	}
	if err := response.Body.Close(); err != nil || response.StatusCode == http.StatusOK {
		return err
	}
	return errors.New("it has no routing table yet")
}
