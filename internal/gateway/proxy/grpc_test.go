package proxy_test

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/wrapperspb"

	. "github.com/slipway/slipway/internal/gateway/gatewaytest" //nolint:revive // The tests read as lists of objects.
	"github.com/slipway/slipway/internal/verify"
)

// newGRPCRig has real gRPC servers behind a, b and c. They answer each message with their name and its text, and fail at "fail".
func newGRPCRig(t *testing.T, lines ...string) (*rig, *grpc.ClientConn) {
	r := newRig(t)
	for _, name := range []string{"a", "b", "c"} {
		server := grpc.NewServer(grpc.UnknownServiceHandler(func(_ any, stream grpc.ServerStream) error {
			for text := new(wrapperspb.StringValue); stream.RecvMsg(text) == nil; {
				if text.GetValue() == "fail" {
					return status.Error(codes.Internal, "as asked")
				} else if err := stream.SendMsg(wrapperspb.String(name + " " + text.GetValue())); err != nil {
					return err
				}
			}
			return nil
		}))
		socket, err := net.Listen("tcp", "127.0.0.1:0")
		verify.NoError(t, err)
		go func() { _ = server.Serve(socket) }() // It ends with the test.
		t.Cleanup(server.Stop)
		r.endpoints[destination(name)] = []netip.AddrPort{netip.MustParseAddrPort(socket.Addr().String())}
	}
	r.load(lines...)
	client, err := grpc.NewClient(fmt.Sprint("127.0.0.1:", r.port), grpc.WithTransportCredentials(insecure.NewCredentials()))
	verify.NoError(t, err)
	t.Cleanup(func() { verify.NoError(t, client.Close()) })
	return r, client
}

func grpcRoute(name string, rules ...string) string {
	return "GRPC" + strings.TrimPrefix(Route(name, rules...), "HTTP")
}

// invoke returns the answer, or the status of a failure.
func invoke(ctx context.Context, client *grpc.ClientConn, method, text string, headers ...string) string {
	var answer wrapperspb.StringValue
	if err := client.Invoke(metadata.AppendToOutgoingContext(ctx, headers...), method, wrapperspb.String(text), &answer); err != nil {
		return fmt.Sprint(status.Code(err), ": ", status.Convert(err).Message())
	}
	return answer.GetValue()
}

func TestGRPCCallsAreMatchedByServiceMethodAndHeader(t *testing.T) {
	r, client := newGRPCRig(t, grpcRoute("orders",
		"matches: [{method: {method: Get}}], "+To("c"),
		"matches: [{method: {service: shop.Orders}}], "+To("a"),
		"matches: [{method: {service: shop.Orders, method: List}}, {method: {service: shop.Orders}, headers: [{name: x-beta, value: '1'}]}], "+To("b"),
		"matches: [{method: {type: RegularExpression, service: '^old\\..+', method: 'Put|Post'}}], "+To("b"),
		"matches: [{method: {service: shop.Lost}}], "+To("missing")))
	for method, want := range map[string]string{
		"/shop.Orders/Get": "a hi", "/shop.Orders/List": "b hi", "/shop.Carts/Get": "c hi", "/old.Carts/Put": "b hi",
		"/shop.OrdersV2/List": "Unimplemented: no Route matched with those values", "/shop.Lost/Get": "Unavailable: An unexpected error occurred",
	} {
		verify.Equal(t, method, invoke(t.Context(), client, method, "hi"), want)
	}
	verify.Equal(t, "with the header", invoke(t.Context(), client, "/shop.Orders/Get", "hi", "x-beta", "1"), "b hi")
	r.ask("POST /shop.Orders/Get").is(404, "no Route matched with those values")
}

func TestAGRPCStreamFlowsBothWaysAndIsCountedByItsStatus(t *testing.T) {
	r, client := newGRPCRig(t, grpcRoute("orders", To("a")))
	stream, err := client.NewStream(t.Context(), &grpc.StreamDesc{ClientStreams: true, ServerStreams: true}, "/shop.Orders/Chat")
	verify.NoError(t, err)
	var answer wrapperspb.StringValue
	for _, text := range []string{"one", "two"} {
		verify.NoError(t, stream.SendMsg(wrapperspb.String(text)))
		verify.NoError(t, stream.RecvMsg(&answer))
		verify.Equal(t, "the answer", answer.GetValue(), "a "+text)
	}
	verify.NoError(t, stream.SendMsg(wrapperspb.String("fail")))
	verify.Equal(t, "the status in the trailers", status.Code(stream.RecvMsg(&answer)), codes.Internal)
	verify.Equal(t, "the status in the headers", invoke(t.Context(), client, "/shop.Orders/Get", "fail"), "Internal: as asked")
	verify.Equal(t, "a good call", invoke(t.Context(), client, "/shop.Orders/Get", "hi"), "a hi")
	r.awaitSeries(`{backend="shop/a",route="shop/orders/grpc",status="500"} 2`, `{backend="shop/a",route="shop/orders/grpc",status="200"} 1`)
}

func TestRoutesOfTwoKindsAndOneNameHaveTheirOwnPlugins(t *testing.T) {
	r, client := newGRPCRig(t)
	r.backend("b", echo("b"))
	ann := []string{Plugin("auth", "key-auth", ""), Credential("key", "key-auth", "key: open"), "Consumer ann {spec: {username: ann, credentials: [key]}}"}
	for _, protected := range [][]string{{grpcRoute("web +auth", To("a"))}, {grpcRoute("web", To("a")), Binding("lock", "auth", "grpcRoute=web")}} {
		r.load(append(append(protected, ann...), Route("web", To("b")))...)
		verify.Equal(t, "without a key", invoke(t.Context(), client, "/a.B/C", "hi"), "Unauthenticated: No API key found in request")
		verify.Equal(t, "with it", invoke(t.Context(), client, "/a.B/C", "hi", "apikey", "open"), "a hi")
		r.ask("/a.B/C").from("b")
	}
}
