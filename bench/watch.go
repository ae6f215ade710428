package main

import (
	"context"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// sighting waits for what a watch was opened for, and returns when that was seen.
type sighting func() (time.Time, error)

// expect watches from now on for an object, new or changed, of which holds is true.
func expect[T client.Object](ctx context.Context, c cluster, list client.ObjectList, holds func(T) bool, options ...client.ListOption) (sighting, error) {
	if err := c.List(ctx, list, options...); err != nil {
		return nil, fmt.Errorf("listing on %s: %w", c.name, err)
	}
	watcher, err := c.Watch(ctx, list, append(options, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: list.GetResourceVersion()}})...)
	if err != nil {
		return nil, fmt.Errorf("watching on %s: %w", c.name, err)
	}
	seen := make(chan time.Time, 1)
	go func() {
		defer close(seen)
		defer watcher.Stop()
		for event := range watcher.ResultChan() {
			if object, ok := event.Object.(T); ok && event.Type != watch.Deleted && holds(object) {
				seen <- time.Now()
				return
			}
		}
	}()
	return func() (time.Time, error) {
		at, ok := <-seen
		if !ok {
			return at, fmt.Errorf("the watch of a %T on %s ended before it saw what it was for", list, c.name)
		}
		return at, nil
	}, nil
}

// last is the sighting of all of them.
func last(sightings []sighting) sighting {
	return func() (latest time.Time, err error) {
		for _, sighting := range sightings {
			at, err := sighting()
			if err != nil {
				return at, err
			}
			if at.After(latest) {
				latest = at
			}
		}
		return latest, nil
	}
}
