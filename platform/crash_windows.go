package platform

import (
	"cmp"
	"fmt"
	"syscall"
)

func exitOf(status syscall.WaitStatus) Exit {
	return Exit{Code: int(status.ExitCode), Crash: crashName(status.ExitCode)}
}

// crashName names the Windows status code that a crashed process exits with, or is empty for an ordinary code.
func crashName(code uint32) string {
	name := map[uint32]string{
		0x80000003: "breakpoint",
		0xC0000005: "access violation",
		0xC0000017: "out of memory",
		0xC000001D: "illegal instruction",
		0xC0000094: "division by zero",
		0xC00000FD: "stack overflow",
		0xC0000135: "a DLL was not found",
		0xC0000142: "a DLL failed to start",
		0xC0000374: "heap corruption",
		0xC0000409: "abort or stack buffer overrun",
		0xE0434352: "unhandled .NET exception",
		0xE06D7363: "unhandled C++ exception",
	}[code]
	const errorSeverity = 0xC
	if name == "" && code>>28 != errorSeverity { // exit(-1) is no crash
		return ""
	}
	return fmt.Sprintf("0x%08X (%s)", code, cmp.Or(name, "Windows error status"))
}
