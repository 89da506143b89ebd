package platform

// Dialog sees none: here only a display's own clients can see its windows.
func Dialog([]Process, bool) string {
	return ""
}
