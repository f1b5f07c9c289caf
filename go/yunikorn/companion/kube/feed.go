package kube

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
)

const (
	objectsPerPage = 500
	pageTimeout    = time.Minute
	// An API server that starts denies everyone until it has read the roles.
	denialGrace = time.Minute
)

var (
	errListing = errors.New("they are still being listed")
	errHungUp  = errors.New("the API server hung up, or did not answer")
)

// A feed is the informer of one kind of object, and knows whether that is up to date.
type feed struct {
	client   rest.Interface
	resource string
	trim     cache.TransformFunc
	informer cache.Controller

	mutex       sync.Mutex
	failure     error // of the last request; nil while a watch is open
	hasWorked   bool
	deniedSince time.Time
}

// A trimmed object is what is kept of a pod or a node. The informer needs only its name.
type trimmed interface {
	runtime.Object
	metav1.ObjectMetaAccessor
}

// follow calls change with each object as it was and as it is. It gives nil for one that is new, or gone.
func follow[Whole runtime.Object, Kept trimmed](
	ctx context.Context, client rest.Interface, resource string, trim func(Whole) Kept, change func(before, after Kept),
) *feed {
	f := &feed{client: client, resource: resource, failure: errListing}
	f.trim = func(object any) (any, error) {
		if whole, isWhole := object.(Whole); isWhole {
			return trim(whole), nil
		}
		return object, nil
	}
	var none Kept
	var example Whole
	_, f.informer = cache.NewInformerWithOptions(cache.InformerOptions{
		ListerWatcher: pagedLists{&cache.ListWatch{ListWithContextFunc: f.list, WatchFuncWithContext: f.watch}},
		ObjectType:    example,
		Transform:     f.trim,
		Handler: cache.ResourceEventHandlerFuncs{
			AddFunc:    func(after any) { change(none, after.(Kept)) },
			UpdateFunc: func(before, after any) { change(before.(Kept), after.(Kept)) },
			DeleteFunc: func(last any) {
				if missed, wasMissed := last.(cache.DeletedFinalStateUnknown); wasMissed {
					last = missed.Obj
				}
				change(last.(Kept), none)
			},
		},
	})
	go f.informer.RunWithContext(ctx)
	return f
}

// pagedLists turns streamed lists off, so that an open watch always means that the list is done.
type pagedLists struct{ *cache.ListWatch }

func (pagedLists) IsWatchListSemanticsUnSupported() bool { return true }

// list trims each page before it asks for the next. The informer's own list would hold all objects whole at once.
func (f *feed) list(ctx context.Context, _ metav1.ListOptions) (runtime.Object, error) {
	all := &metav1.List{}
	for options := (metav1.ListOptions{Limit: objectsPerPage}); ; {
		page, err := f.request(options).Timeout(pageTimeout).Do(ctx).Get()
		if err == nil {
			err = meta.EachListItem(page, func(object runtime.Object) error {
				kept, err := f.trim(object)
				all.Items = append(all.Items, runtime.RawExtension{Object: kept.(runtime.Object)})
				return err
			})
		}
		if err != nil {
			f.setFailure(err)
			return nil, err
		}
		f.setFailure(errListing)
		position := page.(metav1.ListInterface)
		if options.Continue = position.GetContinue(); options.Continue == "" {
			all.ResourceVersion = position.GetResourceVersion()
			return all, nil
		}
	}
}

func (f *feed) watch(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	options.Watch = true
	opened, err := f.request(options).Watch(ctx)
	// client-go turns a timeout, or a connection that was closed, into a watch that has already ended.
	if reflect.TypeOf(opened) == reflect.TypeOf(watch.NewEmptyWatch()) {
		f.setFailure(errHungUp)
	} else {
		f.setFailure(err)
	}
	if err != nil {
		return nil, err
	}
	return watch.Filter(opened, func(event watch.Event) (watch.Event, bool) {
		// After an outage the watch opens, and only then says that it has missed too much.
		if event.Type == watch.Error {
			f.setFailure(errListing)
		}
		return event, true
	}), nil
}

func (f *feed) request(options metav1.ListOptions) *rest.Request {
	return f.client.Get().Resource(f.resource).MaxRetries(0).
		SpecificallyVersionedParams(&options, metav1.ParameterCodec, schema.GroupVersion{Version: "v1"})
}

func (f *feed) setFailure(err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	switch denied := apierrors.IsForbidden(err) || apierrors.IsUnauthorized(err); {
	case denied && f.deniedSince.IsZero():
		f.deniedSince = time.Now()
	case !denied && !errors.Is(err, errListing): // A user may have the right to list, and not to watch.
		f.deniedSince = time.Time{}
	}
	if !errors.Is(err, errListing) || f.deniedSince.IsZero() {
		f.failure = err
	}
	f.hasWorked = f.hasWorked || err == nil
}

func (f *feed) health() error {
	f.mutex.Lock()
	failure, deniedSince, hasWorked := f.failure, f.deniedSince, f.hasWorked
	f.mutex.Unlock()
	switch {
	case !deniedSince.IsZero() && (!hasWorked || time.Since(deniedSince) > denialGrace):
		return fmt.Errorf("%w: %w", ErrDenied, failure)
	case failure != nil:
		return fmt.Errorf("%s: %w", f.resource, failure)
	case !f.informer.HasSynced():
		return fmt.Errorf("%s: %w", f.resource, errListing)
	}
	return nil
}
