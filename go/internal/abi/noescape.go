//go:build cgo && linux && (amd64 || arm64 || schedmetrics_system)

package abi

// The calls that a scheduler makes for each decision keep their arguments and their error buffer on
// the stack. That is sound only for functions that never run a callback, such as a log or a release.

/*
#cgo noescape schedm_set_resources
#cgo nocallback schedm_set_resources
#cgo noescape schedm_add_resources
#cgo nocallback schedm_add_resources
#cgo noescape schedm_set_resource
#cgo nocallback schedm_set_resource
#cgo noescape schedmgo_task
#cgo nocallback schedmgo_task
#cgo noescape schedmgo_app
#cgo nocallback schedmgo_app
#cgo noescape schedmgo_report_node
#cgo nocallback schedmgo_report_node
#cgo noescape schedm_remove_node
#cgo nocallback schedm_remove_node
#cgo noescape schedm_read_verdicts
#cgo nocallback schedm_read_verdicts
#cgo noescape schedm_read_held
#cgo nocallback schedm_read_held
#cgo noescape schedm_read_waiting
#cgo nocallback schedm_read_waiting
#cgo noescape schedm_restore_app
#cgo nocallback schedm_restore_app
#cgo noescape schedm_move_count
#cgo nocallback schedm_move_count
#cgo noescape schedm_set_count
#cgo nocallback schedm_set_count
#cgo noescape schedm_count_allocations
#cgo nocallback schedm_count_allocations
#cgo noescape schedm_count_releases
#cgo nocallback schedm_count_releases
#cgo noescape schedm_count_task_status
#cgo nocallback schedm_count_task_status
#cgo noescape schedm_count_message
#cgo nocallback schedm_count_message
#cgo noescape schedm_record_latency
#cgo nocallback schedm_record_latency
#cgo noescape schedm_set_nodes
#cgo nocallback schedm_set_nodes
#cgo noescape schedm_set_frameworks
#cgo nocallback schedm_set_frameworks
#cgo noescape schedm_read_resource
#cgo nocallback schedm_read_resource
#cgo noescape schedm_read_resource_seconds
#cgo nocallback schedm_read_resource_seconds
#cgo noescape schedm_read_count
#cgo nocallback schedm_read_count
#cgo noescape schedm_read_totals
#cgo nocallback schedm_read_totals
#cgo noescape schedm_counter_read
#cgo nocallback schedm_counter_read
#cgo noescape schedm_gauge_read
#cgo nocallback schedm_gauge_read
*/
import "C"
