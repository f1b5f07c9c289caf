package schedmetrics

import (
	"context"
	"log/slog"
	"time"

	"schedmetrics/internal/abi"
)

const (
	// A handler may be waiting for the very thread that logs, as when it closes the exporter.
	logPatience = time.Second
	// Lines are dropped while the handler is stuck in so many.
	maxOpenLines = 64
)

func logTo(logger *slog.Logger) abi.LogFunc {
	open := make(chan struct{}, maxOpenLines)
	return func(level uint32, message abi.Str) {
		severity := slog.LevelWarn
		if level >= abi.LOG_ERROR {
			severity = slog.LevelError
		}
		select {
		case open <- struct{}{}:
		default:
			return
		}
		line, handled := copyText(message), make(chan struct{})
		go func() {
			defer func() {
				_ = recover()
				<-open
				close(handled)
			}()
			logger.Log(context.Background(), severity, line)
		}()
		select {
		case <-handled:
		case <-time.After(logPatience):
		}
	}
}
