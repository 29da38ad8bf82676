package builtins

// systemLimits is empty, because macOS has only the common limits.
var systemLimits []limit
