// First reports one task and prints the page.
package main

import (
	"log"
	"os"

	"schedmetrics"
)

func main() {
	registry, err := schedmetrics.NewRegistry(schedmetrics.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer registry.Close()

	queue, _ := registry.RegisterQueue("root.ml")
	cpu, _ := registry.Amounts(map[string]float64{"cpu": 4})
	if err := queue.ReportTask(schedmetrics.Task{ID: "job/0", State: schedmetrics.TaskRunning, Resources: cpu}); err != nil {
		log.Fatal(err)
	}
	// To serve it instead: http.Handle("/metrics", registry)
	if err := registry.Render(os.Stdout, "/metrics"); err != nil {
		log.Fatal(err)
	}
}
