package node

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes/scheme"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/record"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/cache"

	"github.com/slipway/slipway/internal/sandbox/network"
	"github.com/slipway/slipway/internal/sandbox/node/logs"
	"github.com/slipway/slipway/internal/sandbox/node/pods"
	"github.com/slipway/slipway/internal/sandbox/node/static"
	"github.com/slipway/slipway/internal/sandbox/node/status"
)

// runPods joins the parts that run pods. It returns when ctx is cancelled and no process is left.
func runPods(ctx context.Context, informers cache.Informers, server api, self Description, machine Machine) error {
	log := slog.Default()
	broadcaster := record.NewBroadcaster(record.WithContext(ctx))
	broadcaster.StartRecordingToSink(&typedcorev1.EventSinkImpl{Interface: server.core.Events("")})
	events := broadcaster.NewRecorder(scheme.Scheme, corev1.EventSource{Component: "kubelet", Host: self.Name})

	statuses := status.NewManager(server, clock.RealClock{}, log)
	set := pods.NewSet(pods.Config{
		Status: statuses, API: server, Programs: machine.Programs, Dir: machine.PodsDir, Log: log,
		HostIP: network.NodeIP, SimulatedRange: network.Pods(), LoopbackRange: machine.Loopback, Allocatable: capacity(),
		Record: func(e pods.Event) { events.Event(containerReference(e.Pod, e.Container), e.Type, e.Reason, e.Message) },
	})
	folder := static.Folder{Dir: machine.StaticPodsDir, Node: self.Name, API: server, Pods: set, Report: func(problem string) {
		log.Warn("Could not run a static pod", "problem", problem)
		// kubectl looks for a node's events under its name in place of its UID.
		events.Event(&corev1.ObjectReference{Kind: "Node", Name: self.Name, UID: types.UID(self.Name)}, corev1.EventTypeWarning, "FailedStaticPod", problem)
	}}
	if err := watchPods(ctx, informers, set); err != nil || ctx.Err() != nil {
		return err
	}

	ctx, cancel := context.WithCancel(ctx)
	var parts sync.WaitGroup
	defer parts.Wait()
	defer cancel()
	for _, run := range []func(context.Context){statuses.Run, set.Run, folder.Run} {
		parts.Go(func() { run(ctx) })
	}
	logServer := &http.Server{Handler: logs.Handler(set.FindLog, log), ReadHeaderTimeout: 10 * time.Second}
	// Closing can only fail for the listener, which is of no more use.
	context.AfterFunc(ctx, func() { _ = logServer.Close() })
	if err := logServer.Serve(machine.Listener); ctx.Err() == nil {
		return fmt.Errorf("serving logs: %w", err)
	}
	return nil
}

// watchPods returns when the set has been shown every pod that the node already has.
func watchPods(ctx context.Context, informers cache.Informers, set *pods.Set) error {
	informer, err := informers.GetInformer(ctx, &corev1.Pod{}, cache.BlockUntilSynced(false))
	if err != nil {
		return fmt.Errorf("watching pods: %w", err)
	}
	handler, err := informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		AddFunc:    func(object any) { set.Observe(object.(*corev1.Pod)) },
		UpdateFunc: func(_, object any) { set.Observe(object.(*corev1.Pod)) },
		DeleteFunc: func(object any) {
			if missed, ok := object.(toolscache.DeletedFinalStateUnknown); ok {
				object = missed.Obj
			}
			set.ObserveDeletion(object.(*corev1.Pod))
		},
	})
	if err != nil {
		return fmt.Errorf("watching pods: %w", err)
	}
	toolscache.WaitForCacheSync(ctx.Done(), handler.HasSynced)
	return nil
}

func containerReference(pod *corev1.Pod, container string) *corev1.ObjectReference {
	list := "containers"
	if slices.ContainsFunc(pod.Spec.InitContainers, func(c corev1.Container) bool { return c.Name == container }) {
		list = "initContainers"
	}
	return &corev1.ObjectReference{
		APIVersion: "v1", Kind: "Pod", Namespace: pod.Namespace, Name: pod.Name, UID: pod.UID,
		FieldPath: fmt.Sprintf("spec.%s{%s}", list, container),
	}
}
