// Package amd64 is the back end that runs programs as x86-64 code on Linux.
//
// It owns the memory that code lives in, the stacks that it runs on, and the
// crossings between it and Go. Package codegen makes the code, and package link
// holds the conventions that the two share.
//
// Three environment variables help to study it:
//
//	CIL_NO_AVX=1    use only SSE4.2, whatever the processor has
//	CIL_PERF_MAP=1  write /tmp/perf-PID.map, which names methods for perf
//	CIL_DUMP=TEXT   list on standard error the code of methods whose names contain TEXT
package amd64
