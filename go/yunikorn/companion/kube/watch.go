// Package kube watches a cluster's pods and nodes, for what Kubernetes knows and YuniKorn does not. It only lists and
// watches, and keeps a few fields of each object.
package kube

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	core "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // for kubeconfigs that kubectl takes
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"
)

// A Watch holds what is known of the pods and nodes. A nil one knows nothing.
type Watch struct {
	podFeed, nodeFeed *feed

	mutex      sync.Mutex
	pods       map[string]*Pod // by UID, with those that were deleted lately
	deletions  []deletion      // the oldest first
	nodes      map[string]*node
	mismatches map[constraints]string // the answers of Mismatch, while the nodes stay as they are
}

var (
	// ErrNoAccount means that the program is in no pod, or in one without a service account's token.
	ErrNoAccount = errors.New("there is no service account")
	// ErrDenied means that the API server does not let this user list and watch.
	ErrDenied = errors.New("access is denied")
)

// Start watches until the context ends: as the kubeconfig's user or, with no file, as the pod's service account.
func Start(ctx context.Context, kubeconfig, userAgent string) (*Watch, error) {
	// client-go would log each retry. Ready gives the same errors.
	klog.SetLogger(klog.Logger{})
	config, err := loadConfig(kubeconfig)
	if err != nil {
		return nil, err
	}
	// The typed clients would link every group of the API, where two types are needed.
	scheme := runtime.NewScheme()
	if err := core.AddToScheme(scheme); err != nil {
		return nil, err
	}
	config.APIPath, config.GroupVersion = "/api", &core.SchemeGroupVersion
	config.NegotiatedSerializer = serializer.NewCodecFactory(scheme).WithoutConversion()
	config.AcceptContentTypes = runtime.ContentTypeProtobuf + "," + runtime.ContentTypeJSON
	config.UserAgent = userAgent
	config.QPS = -1 // Each feed has one request at a time, and backs off by itself.
	client, err := rest.RESTClientFor(config)
	if err != nil {
		return nil, err
	}
	w := newWatch()
	w.podFeed = follow(ctx, client, "pods", trimPod, w.changePod)
	w.nodeFeed = follow(ctx, client, "nodes", trimNode, w.changeNode)
	return w, nil
}

func newWatch() *Watch {
	return &Watch{pods: map[string]*Pod{}, nodes: map[string]*node{}, mismatches: map[constraints]string{}}
}

func loadConfig(kubeconfig string) (*rest.Config, error) {
	if kubeconfig == "" {
		config, err := rest.InClusterConfig()
		if err != nil {
			return nil, ErrNoAccount
		}
		return config, nil
	}
	file, err := (&clientcmd.ClientConfigLoadingRules{ExplicitPath: kubeconfig}).Load()
	if err != nil {
		return nil, err
	}
	config, err := clientcmd.NewDefaultClientConfig(*file, nil).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, fmt.Errorf("%s has no current context with a server", kubeconfig)
	}
	return config, err
}

// Ready gives nil if the watch is up to date, and otherwise why it is not. It waits for a list that is under way.
func (w *Watch) Ready(ctx context.Context, patience time.Duration) (err error) {
	waitUntil(ctx, patience, func() bool {
		if err = w.podFeed.health(); err == nil {
			err = w.nodeFeed.health()
		}
		return !errors.Is(err, errListing)
	})
	return err
}

func waitUntil(ctx context.Context, patience time.Duration, holds func() bool) {
	for deadline := time.Now().Add(patience); !holds() && ctx.Err() == nil && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
}
